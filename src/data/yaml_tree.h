/* Reading values out of libyaml's documents. A node may be NULL. */
#ifndef DATA_YAML_TREE_H
#define DATA_YAML_TREE_H

#include <yaml.h>

#include "base/vector.h"

/* Bounds the size and the depth. On success, free it with yaml_document_delete. */
Status yaml_tree_load(yaml_document_t *document, const char *text, Error *error);

/* The value of a key at the top; of the last such key, as in Python. */
const yaml_node_t *yaml_tree_find(yaml_document_t *document, const char *key);

/* NULL unless the node is a scalar other than null. */
const char *yaml_tree_scalar(const yaml_node_t *node);
const char *yaml_tree_copy(Arena *arena, const yaml_node_t *node);
/* A scalar or a sequence of them. */
void yaml_tree_strings(StringList *strings, Arena *arena, yaml_document_t *document,
                       const yaml_node_t *node);
/* A small whole number, or the product of a sequence of them; else 0. */
size_t yaml_tree_product(yaml_document_t *document, const yaml_node_t *node);
/* Strings, or a mapping from class numbers; NULL where one is missing. */
void yaml_tree_names(StringList *names, Arena *arena, yaml_document_t *document,
                     const yaml_node_t *node);

#endif

/* Reading and setting a node's attributes. The setters behave as those of ir/edit.h do. */
#ifndef IR_ATTRIBUTE_H
#define IR_ATTRIBUTE_H

#include "ir/model.h"

typedef struct {
    const int64_t *items;
    size_t count;
} Ints;

/* Of any kind, or NULL. */
const Attribute *attributes_find(const AttributeList *attributes, const char *name);
const Attribute *node_attribute(const Node *node, const char *name);

/* An attribute that is absent, of another kind or a reference gives the fallback, NULL or none. */
int64_t node_int(const Node *node, const char *name, int64_t fallback);
float node_float(const Node *node, const char *name, float fallback);
const char *node_string(const Node *node, const char *name, const char *fallback);
Ints node_ints(const Node *node, const char *name);
const Tensor *node_tensor(const Node *node, const char *name);
Graph *node_graph(const Node *node, const char *name);

/* Adds or replaces. What the attribute points at is borrowed; its graphs become the node's. */
void node_set_attribute(Node *node, Attribute attribute);
void node_set_int(Node *node, const char *name, int64_t value);
void node_set_float(Node *node, const char *name, float value);
void node_set_string(Node *node, const char *name, const char *value);
void node_set_ints(Node *node, const char *name, const int64_t *values, size_t count);
void node_set_tensor(Node *node, const char *name, const Tensor *tensor);
void node_set_graph(Node *node, const char *name, Graph *graph);

/* Adds without looking for one of the same name: a broken model may have two. */
void node_append_attribute(Node *node, Attribute attribute);
/* Not for one that holds a graph: that goes only with its node. */
void node_remove_attribute(Node *node, const char *name);

#endif

#include "data/yaml_tree.h"

#include <stdlib.h>
#include <strings.h>

enum { MOST_CLASSES = 1 << 20, MOST_YAML_SIZE = 4 << 20, MOST_YAML_DEPTH = 32 };

static Status start_parser(yaml_parser_t *parser, const char *text, Error *error)
{
    if (!yaml_parser_initialize(parser))
        return fail_memory(error);
    yaml_parser_set_input_string(parser, (const uint8_t *)text, strlen(text));
    return STATUS_OK;
}

/* libyaml takes quadratic time over deep nesting. Other faults are left for the loader to report.
 */
static Status check_depth(const char *text, Error *error)
{
    yaml_parser_t parser;
    TRY(start_parser(&parser, text, error));
    size_t depth = 0;
    yaml_event_t event;
    while (depth <= MOST_YAML_DEPTH && yaml_parser_parse(&parser, &event) &&
           event.type != YAML_NO_EVENT) {
        depth += event.type == YAML_SEQUENCE_START_EVENT || event.type == YAML_MAPPING_START_EVENT;
        depth -= event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    if (depth > MOST_YAML_DEPTH)
        return fail(error, STATUS_INVALID, "the YAML is nested over %d deep", MOST_YAML_DEPTH);
    return STATUS_OK;
}

Status yaml_tree_load(yaml_document_t *document, const char *text, Error *error)
{
    if (strlen(text) > MOST_YAML_SIZE)
        return fail(error, STATUS_INVALID, "the YAML is over the limit of 4 MiB");
    TRY(check_depth(text, error));
    yaml_parser_t parser;
    TRY(start_parser(&parser, text, error));
    Status status = STATUS_OK;
    if (!yaml_parser_load(&parser, document))
        status = parser.problem ? fail(error, STATUS_INVALID, "line %zu is not valid YAML: %s",
                                       parser.problem_mark.line + 1, parser.problem)
                                : fail_memory(error);
    if (status == STATUS_INVALID)
        error_hint(error, "YAML takes no tabs or no-break spaces, and no \\ inside double quotes");
    yaml_parser_delete(&parser);
    return status;
}

const char *yaml_tree_scalar(const yaml_node_t *node)
{
    if (!node || node->type != YAML_SCALAR_NODE)
        return NULL;
    const char *value = (const char *)node->data.scalar.value;
    bool is_plain = node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    bool is_null = is_plain && (same_string(value, "~") || strcasecmp(value, "null") == 0);
    return is_null || !value[0] ? NULL : value;
}

/* Aliases can repeat a long string any number of times. */
const char *yaml_tree_copy(Arena *arena, const yaml_node_t *node)
{
    const char *value = yaml_tree_scalar(node);
    return value ? arena_strndup(arena, value, strnlen(value, FILENAME_MAX)) : NULL;
}

void yaml_tree_strings(StringList *strings, Arena *arena, yaml_document_t *document,
                       const yaml_node_t *node)
{
    *strings = (StringList){0};
    if (yaml_tree_scalar(node))
        VECTOR_PUSH(arena, strings, yaml_tree_copy(arena, node));
    if (!node || node->type != YAML_SEQUENCE_NODE)
        return;
    for (const yaml_node_item_t *item = node->data.sequence.items.start;
         item < node->data.sequence.items.top; item++)
        VECTOR_PUSH(arena, strings, yaml_tree_copy(arena, yaml_document_get_node(document, *item)));
}

void yaml_tree_names(StringList *names, Arena *arena, yaml_document_t *document,
                     const yaml_node_t *node)
{
    yaml_tree_strings(names, arena, document, node);
    if (!node || node->type != YAML_MAPPING_NODE)
        return;
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        const char *key = yaml_tree_scalar(yaml_document_get_node(document, pair->key));
        char *end = NULL;
        size_t index = key ? strtoul(key, &end, 10) : 0;
        if (!key || *end || index >= MOST_CLASSES)
            continue;
        while (names->count <= index && !arena->failed)
            VECTOR_PUSH(arena, names, NULL);
        if (index < names->count)
            names->items[index] =
                yaml_tree_copy(arena, yaml_document_get_node(document, pair->value));
    }
}

const yaml_node_t *yaml_tree_find(yaml_document_t *document, const char *key)
{
    const yaml_node_t *root = yaml_document_get_root_node(document), *value = NULL;
    if (!root || root->type != YAML_MAPPING_NODE)
        return NULL;
    for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start;
         pair < root->data.mapping.pairs.top; pair++) {
        const char *name = yaml_tree_scalar(yaml_document_get_node(document, pair->key));
        if (name && same_string(name, key))
            value = yaml_document_get_node(document, pair->value);
    }
    return value;
}

static size_t whole_number(const yaml_node_t *node)
{
    const char *text = yaml_tree_scalar(node);
    size_t number = text ? strtoul(text, NULL, 10) : 0;
    return number < MOST_CLASSES ? number : 0;
}

size_t yaml_tree_product(yaml_document_t *document, const yaml_node_t *node)
{
    if (!node || node->type != YAML_SEQUENCE_NODE)
        return whole_number(node);
    size_t product = node->data.sequence.items.start < node->data.sequence.items.top;
    for (const yaml_node_item_t *item = node->data.sequence.items.start;
         product < MOST_CLASSES && item < node->data.sequence.items.top; item++)
        product *= whole_number(yaml_document_get_node(document, *item));
    return product < MOST_CLASSES ? product : 0;
}

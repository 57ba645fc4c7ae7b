#include "ir/attribute.h"

const Attribute *attributes_find(const AttributeList *attributes, const char *name)
{
    for (size_t i = 0; i < attributes->count; i++)
        if (same_string(attributes->items[i].name, name))
            return &attributes->items[i];
    return NULL;
}

const Attribute *node_attribute(const Node *node, const char *name)
{
    return attributes_find(&node->attributes, name);
}

static const Attribute *of_kind(const Node *node, const char *name, AttributeKind kind)
{
    const Attribute *attribute = node_attribute(node, name);
    return attribute && attribute->kind == kind && !attribute->reference ? attribute : NULL;
}

int64_t node_int(const Node *node, const char *name, int64_t fallback)
{
    const Attribute *attribute = of_kind(node, name, ATTRIBUTE_INT);
    return attribute ? attribute->integer : fallback;
}

float node_float(const Node *node, const char *name, float fallback)
{
    const Attribute *attribute = of_kind(node, name, ATTRIBUTE_FLOAT);
    return attribute ? attribute->real : fallback;
}

const char *node_string(const Node *node, const char *name, const char *fallback)
{
    const Attribute *attribute = of_kind(node, name, ATTRIBUTE_STRING);
    return attribute ? (const char *)attribute->string.data : fallback;
}

Ints node_ints(const Node *node, const char *name)
{
    const Attribute *attribute = of_kind(node, name, ATTRIBUTE_INTS);
    return attribute ? (Ints){attribute->integers, attribute->count} : (Ints){0};
}

const Tensor *node_tensor(const Node *node, const char *name)
{
    const Attribute *attribute = of_kind(node, name, ATTRIBUTE_TENSOR);
    return attribute ? attribute->tensor : NULL;
}

Graph *node_graph(const Node *node, const char *name)
{
    const Attribute *attribute = of_kind(node, name, ATTRIBUTE_GRAPH);
    return attribute ? attribute->graph : NULL;
}

static Arena *arena_of(const Node *node)
{
    return &node->graph->model->arena;
}

static void adopt(Node *node, Graph *graph)
{
    graph->owner = node;
    VECTOR_PUSH(arena_of(node), &node->subgraphs, graph);
}

static void adopt_graphs(Node *node, const Attribute *attribute)
{
    if (attribute->kind == ATTRIBUTE_GRAPH && attribute->graph)
        adopt(node, attribute->graph);
    for (size_t i = 0; attribute->kind == ATTRIBUTE_GRAPHS && i < attribute->count; i++)
        adopt(node, attribute->graphs[i]);
}

void node_append_attribute(Node *node, Attribute attribute)
{
    if (!node || arena_of(node)->failed)
        return;
    VECTOR_PUSH(arena_of(node), &node->attributes, attribute);
    adopt_graphs(node, &attribute);
    node->graph->model->edits++;
}

void node_set_attribute(Node *node, Attribute attribute)
{
    if (!node || arena_of(node)->failed)
        return;
    Attribute *old = (Attribute *)node_attribute(node, attribute.name);
    if (!old) {
        attribute.name = arena_strdup(arena_of(node), attribute.name);
        node_append_attribute(node, attribute);
        return;
    }
    attribute.name = old->name;
    *old = attribute;
    node->subgraphs.count = 0;
    for (size_t i = 0; i < node->attributes.count; i++)
        adopt_graphs(node, &node->attributes.items[i]);
    node->graph->model->edits++;
}

void node_set_int(Node *node, const char *name, int64_t value)
{
    node_set_attribute(node, (Attribute){.name = name, .kind = ATTRIBUTE_INT, .integer = value});
}

void node_set_float(Node *node, const char *name, float value)
{
    node_set_attribute(node, (Attribute){.name = name, .kind = ATTRIBUTE_FLOAT, .real = value});
}

void node_set_string(Node *node, const char *name, const char *value)
{
    if (!node)
        return;
    Bytes copy = {(const uint8_t *)arena_strdup(arena_of(node), value), strlen(value)};
    node_set_attribute(node, (Attribute){.name = name, .kind = ATTRIBUTE_STRING, .string = copy});
}

void node_set_ints(Node *node, const char *name, const int64_t *values, size_t count)
{
    if (!node)
        return;
    Attribute attribute = {.name = name, .kind = ATTRIBUTE_INTS, .count = count};
    attribute.integers = arena_copy(arena_of(node), values, count, sizeof *values);
    node_set_attribute(node, attribute);
}

void node_set_tensor(Node *node, const char *name, const Tensor *tensor)
{
    node_set_attribute(node, (Attribute){.name = name, .kind = ATTRIBUTE_TENSOR, .tensor = tensor});
}

void node_set_graph(Node *node, const char *name, Graph *graph)
{
    node_set_attribute(node, (Attribute){.name = name, .kind = ATTRIBUTE_GRAPH, .graph = graph});
}

void node_remove_attribute(Node *node, const char *name)
{
    const Attribute *attribute = node ? node_attribute(node, name) : NULL;
    if (!attribute)
        return;
    VECTOR_REMOVE(&node->attributes, (size_t)(attribute - node->attributes.items));
    node->graph->model->edits++;
}

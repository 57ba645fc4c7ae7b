/* Walking the IR and asking it simple questions. */
#ifndef IR_QUERY_H
#define IR_QUERY_H

#include "ir/model.h"

/* During these walks any node or initializer may be removed or added, but none moved. */
#define FOR_EACH_NODE(node, graph)                                                                 \
    for (Node *node = (graph)->first; (node); (node) = node_next(node))
#define FOR_EACH_NODE_BACKWARD(node, graph)                                                        \
    for (Node *node = (graph)->last; (node); (node) = node_previous(node))
/* Each node comes before the nodes of its subgraphs. */
#define FOR_EACH_NODE_DEEP(node, graph)                                                            \
    for (Node *node = (graph)->first; (node); (node) = node_next_deep((node), (graph)))
#define FOR_EACH_INITIALIZER(value, graph)                                                         \
    for (Value *value = (graph)->first_initializer; (value); (value) = initializer_next(value))
/* The value's users must not change during this one. */
#define FOR_EACH_USE(use, value) for (const Use *use = (value)->uses; (use); (use) = (use)->next)

Node *node_next(const Node *node);
Node *node_previous(const Node *node);
Node *node_next_deep(const Node *node, const Graph *top);
Value *initializer_next(const Value *value);

/* `top` and every graph nested in it, outer ones first. */
GraphList graph_list_deep(Arena *arena, Graph *top);
/* NULL for the main graph and for a function's body. */
Graph *graph_parent(const Graph *graph);
/* A vendor's operator, such as BeamSearch, finds its subgraph's inputs and outputs by name. */
static inline bool graph_ports_go_by_name(const Graph *graph)
{
    return graph->owner && graph->owner->domain[0];
}
/* Whether `inner` is `outer` or nested in it. */
bool graph_encloses(const Graph *outer, const Graph *inner);
/* The node of `graph` that is `node` or holds it in a subgraph, or NULL. */
Node *node_ancestor_in(const Node *node, const Graph *graph);

/* The first of that name, searching subgraphs too, in linear time. For names that users type. */
Node *graph_find_node(const Graph *graph, const char *name);
Value *graph_find_value(const Graph *graph, const char *name);

/* NULL when omitted or past the end. */
static inline Value *node_input(const Node *node, size_t index)
{
    return index < node->input_count ? node->inputs[index] : NULL;
}

static inline Value *node_output(const Node *node, size_t index)
{
    return index < node->output_count ? node->outputs[index] : NULL;
}

/* Whether it is that operator of ONNX's own domain. Accepts NULL. */
static inline bool node_is(const Node *node, const char *op_type)
{
    return node && !node->domain[0] && same_string(node->op_type, op_type);
}

static inline bool node_is_any(const Node *node, const char *const *op_types, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (node_is(node, op_types[i]))
            return true;
    return false;
}

/* Appends all that the node depends on: its inputs and the outer values that its subgraphs read. */
void node_list_reads(ValueList *reads, Arena *arena, const Node *node);

/* Its name, or for an unnamed node its first output's. Not yet printable. */
const char *node_label(const Node *node);
/* The version of its domain that is in force, or 0. */
int64_t node_opset(const Node *node);
/* The model-local function that it calls, or NULL. */
Function *node_callee(const Node *node);

int64_t opsets_version(const OpsetList *opsets, const char *domain);

static inline bool value_is_defined(const Value *value)
{
    return value->producer || value->is_input || value->initializer;
}

static inline bool value_is_output(const Value *value)
{
    return value->output_count > 0;
}

static inline bool value_is_read(const Value *value)
{
    return value->uses || value->output_count > 0;
}

/* The node that holds its only use, or NULL; also NULL for a graph's output. */
Node *value_only_user(const Value *value);
/* Its initializer, if that is readable and no caller can override it. Accepts NULL. */
const Tensor *value_constant(const Value *value);

/* The first port that lists the value, or NULL. */
Port *ports_find(const PortList *ports, const Value *value);

#endif

#include "ir/query.h"

/* A removed node or initializer keeps its links, so a walk that stands on it can go on. */

Node *node_next(const Node *node)
{
    Node *next = node->next;
    while (next && next->is_removed)
        next = next->next;
    return next;
}

Node *node_previous(const Node *node)
{
    Node *previous = node->previous;
    while (previous && previous->is_removed)
        previous = previous->previous;
    return previous;
}

Value *initializer_next(const Value *value)
{
    Value *next = value->next;
    while (next && !next->initializer)
        next = next->next;
    return next;
}

/* The first node in those subgraphs of `owner` that follow `done`, or in any when that is NULL. */
static Node *first_nested(const Node *owner, const Graph *done)
{
    for (size_t i = 0; i < owner->subgraphs.count; i++) {
        const Graph *subgraph = owner->subgraphs.items[i];
        if (!done && subgraph->first)
            return subgraph->first;
        if (subgraph == done)
            done = NULL;
    }
    return NULL;
}

Node *node_next_deep(const Node *node, const Graph *top)
{
    Node *next = first_nested(node, NULL);
    while (!next) {
        next = node_next(node);
        const Graph *graph = node->graph;
        if (next || graph == top || !graph->owner)
            break;
        node = graph->owner;
        next = first_nested(node, graph);
    }
    return next;
}

GraphList graph_list_deep(Arena *arena, Graph *top)
{
    GraphList graphs = {0};
    VECTOR_PUSH(arena, &graphs, top);
    FOR_EACH_NODE_DEEP(node, top)
        for (size_t i = 0; i < node->subgraphs.count; i++)
            VECTOR_PUSH(arena, &graphs, node->subgraphs.items[i]);
    return graphs;
}

Graph *graph_parent(const Graph *graph)
{
    return graph->owner ? graph->owner->graph : NULL;
}

bool graph_encloses(const Graph *outer, const Graph *inner)
{
    while (inner && inner != outer)
        inner = graph_parent(inner);
    return inner != NULL;
}

Node *node_ancestor_in(const Node *node, const Graph *graph)
{
    while (node && node->graph != graph)
        node = node->graph->owner;
    return (Node *)node;
}

Node *graph_find_node(const Graph *graph, const char *name)
{
    FOR_EACH_NODE_DEEP(node, graph)
        if (*name && same_string(node->name, name))
            return node;
    return NULL;
}

Value *graph_find_value(const Graph *graph, const char *name)
{
    Value *nested = NULL;
    const ValueList *values = &graph->model->values;
    for (size_t i = 0; i < values->count; i++) {
        Value *value = values->items[i];
        if (value->is_removed || !same_string(value->name, name))
            continue;
        if (value->graph == graph)
            return value;
        if (!nested && graph_encloses(graph, value->graph))
            nested = value;
    }
    return nested;
}

static void list_captures(ValueList *reads, Arena *arena, const Graph *top, const Graph *graph)
{
    FOR_EACH_NODE(node, graph) {
        for (size_t i = 0; i < node->input_count; i++)
            if (node->inputs[i] && !graph_encloses(top, node->inputs[i]->graph))
                VECTOR_PUSH(arena, reads, node->inputs[i]);
        for (size_t i = 0; i < node->subgraphs.count; i++)
            list_captures(reads, arena, top, node->subgraphs.items[i]);
    }
    for (size_t i = 0; i < graph->outputs.count; i++)
        if (!graph_encloses(top, graph->outputs.items[i].value->graph))
            VECTOR_PUSH(arena, reads, graph->outputs.items[i].value);
}

void node_list_reads(ValueList *reads, Arena *arena, const Node *node)
{
    for (size_t i = 0; i < node->input_count; i++)
        if (node->inputs[i])
            VECTOR_PUSH(arena, reads, node->inputs[i]);
    for (size_t i = 0; i < node->subgraphs.count; i++)
        list_captures(reads, arena, node->subgraphs.items[i], node->subgraphs.items[i]);
}

const char *node_label(const Node *node)
{
    for (size_t i = 0; !node->name[0] && i < node->output_count; i++)
        if (node->outputs[i])
            return node->outputs[i]->name;
    return node->name;
}

int64_t opsets_version(const OpsetList *opsets, const char *domain)
{
    /* Of repeated imports, ONNX and ONNX Runtime both obey the last. */
    for (size_t i = opsets->count; i-- > 0;)
        if (same_string(opsets->items[i].domain, domain))
            return opsets->items[i].version;
    return 0;
}

int64_t node_opset(const Node *node)
{
    const Graph *top = node->graph;
    while (top->owner)
        top = top->owner->graph;
    int64_t version = top->function ? opsets_version(&top->function->opsets, node->domain) : 0;
    return version ? version : model_opset(top->model, node->domain);
}

Function *node_callee(const Node *node)
{
    return model_function(node->graph->model, node->domain, node->overload, node->op_type);
}

Node *value_only_user(const Value *value)
{
    return value->use_count == 1 && !value_is_output(value) ? value->uses->node : NULL;
}

const Tensor *value_constant(const Value *value)
{
    if (!value || !tensor_is_readable(value->initializer))
        return NULL;
    /* Before IR version 4 every initializer had to be listed as an input, and stayed constant. */
    const Graph *graph = value->graph;
    bool is_overridable = value->is_input && (graph->owner || graph->model->ir_version >= 4);
    return is_overridable ? NULL : value->initializer;
}

Port *ports_find(const PortList *ports, const Value *value)
{
    for (size_t i = 0; i < ports->count; i++)
        if (ports->items[i].value == value)
            return &ports->items[i];
    return NULL;
}

/* A clone copies what edits can change. Tensors, types and strings stay with the source. */
#include "ir/attribute.h"
#include "ir/edit.h"
#include "ir/query.h"

#define COPY_VECTOR(arena, to, from)                                                               \
    for (size_t i_ = 0; i_ < (from)->count; i_++)                                                  \
    VECTOR_PUSH((arena), (to), (from)->items[i_])

static Graph *clone_graph(Model *clone, const Graph *graph);

static Value *twin_of(const Model *clone, const Value *value)
{
    return value ? clone->values.items[value->id] : NULL;
}

/* Every id gets its twin first, as removed; meeting it in a graph brings it to life. */
static void reserve_ids(Model *clone, const Model *model)
{
    Value *values = ARENA_ARRAY(&clone->arena, Value, model->values.count);
    for (size_t i = 0; values && i < model->values.count; i++) {
        const Value *value = model->values.items[i];
        values[i] = (Value){.name = value->name,
                            .id = i,
                            .graph = clone->graph,
                            .is_removed = true,
                            .declared = value->declared,
                            .declared_order = value->declared_order,
                            .origin = value->origin};
        VECTOR_PUSH(&clone->arena, &clone->values, &values[i]);
    }
    Node *nodes = ARENA_ARRAY(&clone->arena, Node, model->nodes.count);
    for (size_t i = 0; nodes && i < model->nodes.count; i++) {
        const Node *node = model->nodes.items[i];
        nodes[i] = (Node){.op_type = node->op_type,
                          .domain = node->domain,
                          .overload = node->overload,
                          .name = node->name,
                          .id = i,
                          .position = node->position,
                          .graph = clone->graph,
                          .is_removed = true,
                          .origin = node->origin};
        VECTOR_PUSH(&clone->arena, &clone->nodes, &nodes[i]);
    }
}

/* `graph` is the twin of `original`. An undefined value belongs to the first graph that reads it.
 */
static Value *revive(Graph *graph, const Graph *original, const Value *value)
{
    Value *twin = twin_of(graph->model, value);
    if (twin && (value->graph == original || twin->is_removed)) {
        twin->graph = graph;
        twin->is_removed = false;
    }
    return twin;
}

static Attribute clone_attribute(Model *clone, Attribute attribute)
{
    if (attribute.kind == ATTRIBUTE_GRAPH && attribute.graph)
        attribute.graph = clone_graph(clone, attribute.graph);
    if (attribute.kind == ATTRIBUTE_GRAPHS) {
        Graph **graphs = ARENA_ARRAY(&clone->arena, Graph *, attribute.count);
        for (size_t i = 0; graphs && i < attribute.count; i++)
            graphs[i] = clone_graph(clone, attribute.graphs[i]);
        attribute.graphs = graphs;
    }
    return attribute;
}

static void clone_node(Graph *graph, const Node *node)
{
    Node *twin = graph->model->nodes.items[node->id];
    twin->is_removed = false;
    twin->graph = graph;
    twin->previous = graph->last;
    *(graph->last ? &graph->last->next : &graph->first) = twin;
    graph->last = twin;
    graph->node_count++;
    for (size_t i = node->input_count; i-- > 0;)
        node_set_input(twin, i, revive(graph, node->graph, node->inputs[i]));
    for (size_t i = node->output_count; i-- > 0;)
        node_set_output(twin, i, revive(graph, node->graph, node->outputs[i]));
    for (size_t i = 0; i < node->attributes.count; i++)
        node_append_attribute(twin, clone_attribute(graph->model, node->attributes.items[i]));
}

static Graph *clone_graph(Model *clone, const Graph *graph)
{
    Graph *twin = graph_new(clone, graph->name);
    if (!twin)
        return NULL;
    twin->origin = graph->origin;
    COPY_VECTOR(&clone->arena, &twin->stray_declarations, &graph->stray_declarations);
    COPY_VECTOR(&clone->arena, &twin->inputs, &graph->inputs);
    COPY_VECTOR(&clone->arena, &twin->outputs, &graph->outputs);
    for (size_t i = 0; i < twin->inputs.count; i++) {
        Port *port = &twin->inputs.items[i];
        port->value = revive(twin, graph, port->value);
        port->value->is_input = true;
    }
    FOR_EACH_INITIALIZER(value, graph)
        value_set_initializer(revive(twin, graph, value), value->initializer);
    FOR_EACH_NODE(node, graph)
        clone_node(twin, node);
    for (size_t i = 0; i < twin->outputs.count; i++) {
        Port *port = &twin->outputs.items[i];
        port->value = revive(twin, graph, port->value);
        port->value->output_count++;
    }
    return twin;
}

static void clone_function(Model *clone, const Function *function)
{
    Function *twin = arena_copy(&clone->arena, function, 1, sizeof *function);
    Graph *body = clone_graph(clone, function->body);
    if (!twin || !body)
        return;
    twin->body = body;
    body->function = twin;
    twin->opsets = (OpsetList){0};
    COPY_VECTOR(&clone->arena, &twin->opsets, &function->opsets);
    model_add_function(clone, twin);
}

static Status fill(Model *clone, const Model *model, Error *error)
{
    clone->source = (Model *)model;
    clone->source->references++;
    clone->path = model->path;
    clone->ir_version = model->ir_version;
    clone->producer_name = model->producer_name;
    clone->producer_version = model->producer_version;
    clone->declarations = model->declarations;
    clone->origin = model->origin;
    COPY_VECTOR(&clone->arena, &clone->opsets, &model->opsets);
    COPY_VECTOR(&clone->arena, &clone->metadata, &model->metadata);
    COPY_VECTOR(&clone->arena, &clone->files, &model->files);
    reserve_ids(clone, model);
    TRY(model_status(clone, error));
    clone->graph = clone_graph(clone, model->graph);
    for (size_t i = 0; i < model->functions.count; i++)
        clone_function(clone, model->functions.items[i]);
    return model_status(clone, error);
}

Status model_clone(Model **clone, const Model *model, Error *error)
{
    *clone = NULL;
    TRY(model_status(model, error));
    TRY(model_new(clone, 0, error));
    Status status = fill(*clone, model, error);
    if (status != STATUS_OK) {
        model_free(*clone);
        *clone = NULL;
    }
    return status;
}

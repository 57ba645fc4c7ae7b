#include "passes/function_body.h"

#include "ir/attribute.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/names.h"
#include "ir/query.h"

/* What stands for a value of the body, while `call` is the one being replaced. */
typedef struct {
    const Node *call;
    Value *value; /* NULL for an input that the call omits */
} Twin;

struct BodyCopier {
    Model *model;
    Twin *twins; /* by value id */
    const Node *call;
    const Function *function;
    const char *stem; /* of new names */
};

BodyCopier *body_copier_new(Arena *arena, Model *model)
{
    BodyCopier copier = {model, .twins = ARENA_ARRAY(arena, Twin, model->values.count)};
    return copier.twins ? arena_copy(arena, &copier, 1, sizeof copier) : NULL;
}

static bool has_twin(const BodyCopier *copier, const Value *value)
{
    return copier->twins[value->id].call == copier->call;
}

static void set_twin(BodyCopier *copier, const Value *value, Value *twin)
{
    copier->twins[value->id] = (Twin){copier->call, twin};
}

static Value *twin_of(BodyCopier *copier, Graph *graph, const Value *value)
{
    if (!value)
        return NULL;
    if (!has_twin(copier, value)) {
        const char *name = fresh_value_name(copier->model, "%s/%s", copier->stem, value->name);
        set_twin(copier, value, value_new(graph, name));
    }
    return copier->twins[value->id].value;
}

static void copy_nodes(BodyCopier *copier, Graph *graph, Node *before, const Graph *source);

static Graph *copy_subgraph(BodyCopier *copier, const Graph *source)
{
    Graph *graph = source ? graph_new(copier->model, source->name) : NULL;
    if (!graph)
        return NULL;
    for (size_t i = 0; i < source->inputs.count; i++) {
        const Port *port = &source->inputs.items[i];
        graph_add_input(graph, twin_of(copier, graph, port->value), port->type);
    }
    copy_nodes(copier, graph, NULL, source);
    for (size_t i = 0; i < source->outputs.count; i++) {
        const Port *port = &source->outputs.items[i];
        graph_add_output(graph, twin_of(copier, graph, port->value), port->type);
    }
    return graph;
}

/* A reference that neither the call nor a default answers leaves the attribute out. */
static void copy_reference(const BodyCopier *copier, Node *node, const Attribute *attribute)
{
    const Attribute *given = node_attribute(copier->call, attribute->reference);
    if (!given)
        given = attributes_find(&copier->function->defaults, attribute->reference);
    if (!given)
        return;
    Attribute copy = *given;
    copy.name = attribute->name;
    node_append_attribute(node, copy);
}

static void copy_attribute(BodyCopier *copier, Node *node, Attribute attribute)
{
    if (attribute.reference) {
        copy_reference(copier, node, &attribute);
        return;
    }
    if (attribute.kind == ATTRIBUTE_GRAPH)
        attribute.graph = copy_subgraph(copier, attribute.graph);
    if (attribute.kind == ATTRIBUTE_GRAPHS) {
        Graph **graphs = ARENA_ARRAY(&copier->model->arena, Graph *, attribute.count);
        for (size_t i = 0; graphs && i < attribute.count; i++)
            graphs[i] = copy_subgraph(copier, attribute.graphs[i]);
        attribute.graphs = graphs;
    }
    node_append_attribute(node, attribute);
}

static void copy_node(BodyCopier *copier, Graph *graph, Node *before, const Node *source)
{
    Model *model = copier->model;
    Node *node = node_new(graph, before, source->op_type);
    if (!node)
        return;
    node_set_operator(node, source->domain, source->op_type);
    node->overload = source->overload;
    node_rename(node, fresh_node_name(model, "%s/%s", copier->stem,
                                      source->name[0] ? source->name : source->op_type));
    if (model_opset(model, source->domain) == 0 && node_opset(source) > 0)
        model_set_opset(model, source->domain, node_opset(source));
    for (size_t i = 0; i < source->input_count; i++)
        node_set_input(node, i, twin_of(copier, graph, source->inputs[i]));
    for (size_t i = 0; i < source->output_count; i++)
        node_set_output(node, i, twin_of(copier, graph, source->outputs[i]));
    for (size_t i = 0; i < source->attributes.count; i++)
        copy_attribute(copier, node, source->attributes.items[i]);
}

static void copy_nodes(BodyCopier *copier, Graph *graph, Node *before, const Graph *source)
{
    FOR_EACH_INITIALIZER(value, source)
        value_set_initializer(twin_of(copier, graph, value), value->initializer);
    FOR_EACH_NODE(node, source)
        copy_node(copier, graph, before, node);
}

void replace_with_body(BodyCopier *copier, Node *call, const Function *function)
{
    const Graph *body = function->body;
    copier->call = call;
    copier->function = function;
    copier->stem = node_label(call);
    for (size_t i = 0; i < body->inputs.count; i++)
        set_twin(copier, body->inputs.items[i].value, node_input(call, i));
    for (size_t i = 0; i < call->output_count; i++) {
        const Value *result = body->outputs.items[i].value;
        if (call->outputs[i] && result->producer && !has_twin(copier, result))
            set_twin(copier, result, call->outputs[i]);
    }
    copy_nodes(copier, call->graph, call, body);

    /* The outputs that the call still has repeat an input or another output. */
    Builder builder = {call->graph, call, copier->stem};
    for (size_t i = 0; i < call->output_count; i++) {
        if (!call->outputs[i])
            continue;
        Value *result = twin_of(copier, call->graph, body->outputs.items[i].value);
        node_set_output(build_node(&builder, "Identity", &result, 1), 0, call->outputs[i]);
    }
    node_remove(call);
}

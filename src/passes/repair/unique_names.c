/*
 * A runtime refuses two nodes of one name in a graph, and a value that hides another. A subgraph
 * gives way even to a name that is defined after it, since folding may move that definition up.
 */
#include "analysis/weights/weights.h"
#include "ir/names.h"
#include "passes/repair/repairs.h"
#include "passes/rewrite.h"

typedef struct Scope Scope;
struct Scope {
    Table values;
    const Scope *outer;
};

static const Value *holder_of(const Scope *scope, const char *name)
{
    const Value *holder = NULL;
    for (; scope && !holder; scope = scope->outer)
        holder = table_get(&scope->values, name);
    return holder;
}

static void claim(PassContext *context, Scope *scope, Value *value)
{
    const Value *holder = value ? holder_of(scope, value->name) : NULL;
    if (holder == value)
        return;
    if (holder || !value->name[0]) {
        const char *former = pass_value_name(context, value);
        value_rename(value, fresh_value_name(context->model, "%s", value->name));
        pass_report(context, "renamed a second value %s to %s", former,
                    pass_value_name(context, value));
    }
    table_put(&scope->values, &context->scratch, value->name, value);
}

/* Ports come first, so that they keep their names. */
static Status claim_ports(PassContext *context, Scope *scope, const Graph *graph,
                          const PortList *ports, Error *error)
{
    for (size_t i = 0; i < ports->count; i++) {
        Value *value = ports->items[i].value;
        const Value *holder = holder_of(scope, value->name);
        if (graph == context->model->graph && holder && holder != value)
            return fail(error, STATUS_INVALID,
                        "two of the model's inputs and outputs are different values named '%s'",
                        value->name);
        if (value->graph == graph)
            claim(context, scope, value);
    }
    return STATUS_OK;
}

/* Of a graph's constants of one name, ONNX Runtime gives every reader the last. */
static void prefer_last_constant(PassContext *context, Table *last_ones, Value *value)
{
    if (!value_stored_tensor(value) || value->is_input)
        return;
    Value *last = table_get(last_ones, value->name);
    if (!last) {
        table_put(last_ones, &context->scratch, value->name, value);
    } else if (value->uses) {
        pass_report(context, "let every reader of %s read its last definition",
                    pass_value_name(context, value));
        value_replace_uses(value, last);
        if (last->producer && last->producer != last->graph->first)
            node_move(last->producer, last->graph, last->graph->first);
    }
}

static void prefer_last_constants(PassContext *context, const Graph *graph)
{
    ValueList stored = {0};
    FOR_EACH_INITIALIZER(value, graph)
        VECTOR_PUSH(&context->scratch, &stored, value);
    FOR_EACH_NODE(node, graph)
        if (node_is(node, "Constant") && node_output(node, 0))
            VECTOR_PUSH(&context->scratch, &stored, node->outputs[0]);
    Table last_ones = {0};
    for (size_t i = stored.count; i-- > 0;)
        prefer_last_constant(context, &last_ones, stored.items[i]);
}

static void rename_nodes(PassContext *context, const Graph *graph)
{
    Table taken = {0};
    FOR_EACH_NODE(node, graph) {
        if (node->name[0] && table_get(&taken, node->name)) {
            const char *former = pass_node_name(context, node);
            node_rename(node, fresh_node_name(context->model, "%s", node->name));
            pass_report(context, "renamed a second %s to %s", former,
                        pass_node_name(context, node));
        }
        table_put(&taken, &context->scratch, node->name, node);
    }
}

static Status rename_in(PassContext *context, const Graph *graph, const Scope *outer, Error *error)
{
    prefer_last_constants(context, graph);
    Scope scope = {.outer = graph_ports_go_by_name(graph) ? NULL : outer};
    TRY(claim_ports(context, &scope, graph, &graph->inputs, error));
    TRY(claim_ports(context, &scope, graph, &graph->outputs, error));
    scope.outer = outer;
    FOR_EACH_INITIALIZER(value, graph)
        claim(context, &scope, value);
    FOR_EACH_NODE(node, graph)
        for (size_t i = 0; i < node->output_count; i++)
            claim(context, &scope, node->outputs[i]);
    rename_nodes(context, graph);
    FOR_EACH_NODE(node, graph)
        for (size_t i = 0; i < node->subgraphs.count; i++)
            TRY(rename_in(context, node->subgraphs.items[i], &scope, error));
    return STATUS_OK;
}

static Status run(PassContext *context, Error *error)
{
    const Model *model = context->model;
    for (size_t i = 0; i < model->functions.count; i++)
        TRY(rename_in(context, model->functions.items[i]->body, NULL, error));
    return rename_in(context, model->graph, NULL, error);
}

const Pass unique_names_pass = {
    .name = "unique-names",
    .summary = "rename nodes and values whose names are taken",
    .run = run,
};

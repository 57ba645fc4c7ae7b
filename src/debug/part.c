#include "debug/part.h"

#include "infer/declare.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/names.h"
#include "ir/query.h"
#include "passes/inline_functions.h"
#include "passes/quiet.h"

Status model_clone_after(Model **clone, const Model *model, const char *const *passes, size_t count,
                         Error *error)
{
    TRY(model_clone(clone, model, error));
    PruneOptions options = {.only = {(const char **)passes, count, count}};
    Status status = model_prune_quietly(*clone, &options, error);
    if (status != STATUS_OK) {
        model_free(*clone);
        *clone = NULL;
    }
    return status == STATUS_NO_MEMORY ? status : STATUS_OK;
}

Status model_clone_inlined(Model **clone, const Model *model, Error *error)
{
    return model_clone_after(clone, model, &inline_functions_pass.name, 1, error);
}

static const Type *type_of(Model *part, const Facts *facts, const Value *original)
{
    const Port *port = ports_find(&original->graph->outputs, original);
    const Type *declared = port ? port->type : original->declared;
    const Fact *fact = fact_of(facts, original);
    /* An output's own declaration may be the fault. */
    if (declared && (port || !fact_is_complete(fact)))
        return declared;
    return fact_to_type(&part->arena, fact);
}

static void add_outputs(Model *part, const Facts *facts, const Node *original)
{
    bool is_dead = true;
    for (size_t i = 0; i < original->output_count; i++)
        is_dead &= !original->outputs[i] || !value_is_read(original->outputs[i]);
    for (size_t i = 0; i < original->output_count; i++) {
        const Value *value = original->outputs[i];
        Value *twin = value ? part->values.items[value->id] : NULL;
        if (twin && (is_dead || ports_find(&original->graph->outputs, value) ||
                     (value_is_read(value) && !value_is_read(twin)))) {
            value_declare(twin, NULL);
            graph_add_output(part->graph, twin, type_of(part, facts, value));
        }
    }
}

static void add_inputs(Model *part, const Facts *facts, const Node *original)
{
    for (size_t i = 0; i < original->output_count; i++) {
        const Value *value = original->outputs[i];
        Value *twin = value ? part->values.items[value->id] : NULL;
        if (twin && !twin->is_removed) {
            value_declare(twin, NULL);
            graph_add_input(part->graph, twin, type_of(part, facts, value));
        }
    }
}

static void drop_unread_sources(Graph *graph)
{
    for (size_t i = graph->inputs.count; i-- > 0;) {
        Value *value = graph->inputs.items[i].value;
        if (!value_is_read(value)) {
            graph_remove_input(graph, i);
            value_remove(value);
        }
    }
    FOR_EACH_INITIALIZER(value, graph)
        if (!value_is_read(value))
            value_remove(value);
}

static void drop_uncalled_functions(Model *model)
{
    if (model->functions.count == 0)
        return;
    Arena *arena = &model->arena;
    GraphList bodies = {0};
    Table called = {0};
    VECTOR_PUSH(arena, &bodies, model->graph);
    for (size_t i = 0; i < bodies.count; i++) {
        FOR_EACH_NODE_DEEP(node, bodies.items[i]) {
            Function *callee = node_callee(node);
            if (!callee || table_get_bytes(&called, &callee->body, sizeof(Graph *)))
                continue;
            table_put_bytes(&called, arena, &callee->body, sizeof(Graph *), callee);
            VECTOR_PUSH(arena, &bodies, callee->body);
        }
    }
    model_clear_functions(model);
    for (size_t i = bodies.count; i-- > 1;)
        model_add_function(model, bodies.items[i]->function);
}

Status model_part(Model **part, const Model *model, const Facts *facts, const bool *kept,
                  Error *error)
{
    TRY(model_clone(part, model, error));
    Graph *graph = (*part)->graph;
    while (graph->outputs.count > 0)
        graph_remove_output(graph, graph->outputs.count - 1);
    FOR_EACH_NODE_BACKWARD(node, graph)
        if (!kept[node->id])
            node_remove(node);
    FOR_EACH_NODE(node, model->graph) {
        if (kept[node->id])
            add_outputs(*part, facts, node);
        else
            add_inputs(*part, facts, node);
    }
    graph->stray_declarations.count = 0;
    drop_unread_sources(graph);
    drop_uncalled_functions(*part);
    Status status = model_status(*part, error);
    if (status != STATUS_OK) {
        model_free(*part);
        *part = NULL;
    }
    return status;
}

void nodes_keep_ancestors(bool *kept, Arena *arena, const Graph *graph)
{
    ValueList reads = {0};
    FOR_EACH_NODE_BACKWARD(node, graph) {
        reads.count = 0;
        if (kept[node->id])
            node_list_reads(&reads, arena, node);
        for (size_t i = 0; i < reads.count; i++)
            if (reads.items[i]->producer)
                kept[reads.items[i]->producer->id] = true;
    }
}

Status model_of_one_node(Model **model, const Model *like, const char *op_type, size_t inputs,
                         Error *error)
{
    TRY(model_new(model, model_opset(like, ""), error));
    Graph *graph = (*model)->graph;
    (*model)->ir_version = like->ir_version;
    const Type *type = type_tensor(&(*model)->arena, ELEMENT_FLOAT, 4, (int64_t[]){1, 2, 4, 4});
    Node *node = build_node(&(Builder){graph, NULL, "n0"}, op_type, NULL, 0);
    for (size_t i = 0; i < inputs; i++) {
        Value *input = value_new(graph, fresh_value_name(*model, "x%zu", i));
        graph_add_input(graph, input, type);
        node_add_input(node, input);
    }
    graph_add_output(graph, build_output(node), type);
    return model_status(*model, error);
}

Status bisect(size_t *least, size_t low, size_t high, Predicate *predicate, void *user,
              Error *error)
{
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        bool holds;
        TRY(predicate(&holds, user, middle, error));
        if (holds)
            high = middle;
        else
            low = middle + 1;
    }
    *least = high;
    return STATUS_OK;
}

#include "passes/preconditions.h"

#include "io/io.h"
#include "ir/order.h"
#include "ir/query.h"

static Status require_definitions(const Graph *graph, Error *error)
{
    FOR_EACH_NODE(node, graph)
        for (size_t i = 0; i < node->input_count; i++)
            if (node->inputs[i] && !value_is_defined(node->inputs[i]))
                return fail(error, STATUS_INVALID, "%s '%s' reads '%s', which nothing defines",
                            node->op_type, node_label(node), node->inputs[i]->name);
    for (size_t i = 0; i < graph->outputs.count; i++)
        if (!value_is_defined(graph->outputs.items[i].value))
            return fail(error, STATUS_INVALID, "nothing defines the output '%s'",
                        graph->outputs.items[i].value->name);
    return STATUS_OK;
}

static Status require_order(Arena *arena, const Graph *graph, Error *error)
{
    Order order = graph_order(arena, graph);
    TRY(arena_status(arena, error));
    if (order.cycle.count == 0)
        return STATUS_OK;
    const Node *node = order.cycle.items[0];
    return fail(error, STATUS_INVALID,
                "%s '%s' depends on its own output, in a cycle of %zu node%s", node->op_type,
                node_label(node), order.cycle.count, plural(order.cycle.count));
}

static Status require_sound(Graph *top, Error *error)
{
    Arena arena = {0};
    GraphList graphs = graph_list_deep(&arena, top);
    Status status = arena_status(&arena, error);
    for (size_t i = 0; i < graphs.count && status == STATUS_OK; i++) {
        status = require_definitions(graphs.items[i], error);
        if (status == STATUS_OK)
            status = require_order(&arena, graphs.items[i], error);
    }
    arena_free(&arena);
    return status;
}

Status model_require_rewritable(const Model *model, Error *error)
{
    TRY(model_require_data(model, error));
    for (size_t i = 0; i < model->functions.count; i++)
        TRY(require_sound(model->functions.items[i]->body, error));
    return require_sound(model->graph, error);
}

const Conflict *facts_fatal_conflict(const Facts *facts)
{
    const Notes *notes = facts_notes(facts);
    for (size_t i = 0; i < notes->conflicts.count; i++)
        if (!notes->conflicts.items[i].in_branch)
            return &notes->conflicts.items[i];
    return NULL;
}

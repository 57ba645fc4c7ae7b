/* A calibrator measures every tensor, so it keeps alive what a runtime would have dropped. */
#include "analysis/flow/liveness.h"
#include "passes/repair/repairs.h"
#include "passes/rewrite.h"

static Status run(PassContext *context, Error *error)
{
    Liveness liveness = liveness_find(&context->scratch, context->model);
    GraphList graphs = graph_list_deep(&context->scratch, context->model->graph);
    TRY(arena_status(&context->scratch, error));
    for (size_t i = 0; i < graphs.count; i++)
        FOR_EACH_NODE_BACKWARD(node, graphs.items[graphs.count - 1 - i]) {
            if (!node_is_dead(&liveness, node) ||
                (node->graph->owner && node_is_dead(&liveness, node->graph->owner)))
                continue;
            pass_report(context, "removed %s, which no output needs",
                        pass_node_name(context, node));
            node_remove(node);
        }
    return STATUS_OK;
}

const Pass dead_nodes_pass = {
    .name = "dead-nodes",
    .summary = "remove nodes that no output depends on",
    .run = run,
};

/* ONNX's checker, and every tool that infers types in one pass, needs producers first. */
#include "base/printable.h"
#include "ir/order.h"
#include "passes/repair/repairs.h"
#include "passes/rewrite.h"

static void sort_graphs(PassContext *context, Graph *top)
{
    GraphList graphs = graph_list_deep(&context->scratch, top);
    for (size_t i = 0; i < graphs.count; i++) {
        Graph *graph = graphs.items[i];
        Order order = graph_order(&context->scratch, graph);
        if (!order.first_early || context->scratch.failed)
            continue;
        for (size_t k = 0; k < order.nodes.count; k++)
            node_move(order.nodes.items[k], graph, NULL);
        pass_report(context, "sorted the nodes of graph '%s'",
                    printable(&context->scratch, graph->name));
    }
}

static Status run(PassContext *context, Error *error)
{
    const Model *model = context->model;
    sort_graphs(context, model->graph);
    for (size_t i = 0; i < model->functions.count; i++)
        sort_graphs(context, model->functions.items[i]->body);
    return model_status(model, error);
}

const Pass sort_nodes_pass = {
    .name = "sort-nodes",
    .summary = "list each node after those that it reads",
    .run = run,
};

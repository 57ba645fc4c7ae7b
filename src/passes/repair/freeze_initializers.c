/* A weight that is also an input may be overridden, so nothing can be folded from it. */
#include "analysis/ir_version.h"
#include "passes/repair/repairs.h"
#include "passes/rewrite.h"

static void freeze(PassContext *context, Graph *graph)
{
    for (size_t i = graph->inputs.count; i-- > 0;) {
        const Value *value = graph->inputs.items[i].value;
        if (!value->initializer)
            continue;
        pass_report(context, "dropped the initializer %s from the inputs",
                    pass_value_name(context, value));
        graph_remove_input(graph, i);
    }
}

static Status run(PassContext *context, Error *error)
{
    Model *model = context->model;
    freeze(context, model->graph);
    /* A subgraph's inputs go by position; only old models had to list its initializers there. */
    GraphList graphs = pass_graphs(context);
    for (size_t i = 1; i < graphs.count && model->ir_version < IR_WITH_TRUE_INITIALIZERS; i++)
        freeze(context, graphs.items[i]);
    return model_status(model, error);
}

const Pass freeze_initializers_pass = {
    .name = "freeze-initializers",
    .summary = "drop initializers from the inputs",
    .run = run,
};

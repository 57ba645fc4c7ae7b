/* They take up room, and ONNX Runtime logs a warning for each. */
#include "passes/repair/repairs.h"
#include "passes/rewrite.h"

static Status run(PassContext *context, Error *error)
{
    GraphList graphs = graph_list_deep(&context->scratch, context->model->graph);
    for (size_t i = 0; i < graphs.count; i++)
        FOR_EACH_INITIALIZER(value, graphs.items[i]) {
            if (value_is_read(value) || value->is_input)
                continue;
            pass_report(context, "removed %s, which nothing reads",
                        pass_value_name(context, value));
            value_remove(value);
        }
    return model_status(context->model, error);
}

const Pass unused_initializers_pass = {
    .name = "unused-initializers",
    .summary = "remove initializers that nothing reads",
    .run = run,
};

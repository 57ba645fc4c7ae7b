/* ONNX Runtime infers shapes before it reads side files, and stops at an operand in one. */
#include "analysis/weights/weights.h"
#include "passes/repair/repairs.h"
#include "passes/rewrite.h"
#include "target/ort_support.h"

static Status run(PassContext *context, Error *error)
{
    Model *model = context->model;
    FOR_EACH_NODE_DEEP(node, model->graph)
        for (size_t i = 0; i < node->input_count; i++) {
            if (!ort_cannot_read_operand(node, i))
                continue;
            Value *value = node->inputs[i];
            const Tensor *stored = value_stored_tensor(value);
            pass_report(context, "moved %s out of the side file", pass_value_name(context, value));
            const Tensor *inside = tensor_view(&model->arena, stored->type, stored->rank,
                                               stored->dims, stored->payload.data);
            if (value->producer)
                node_set_tensor(value->producer, "value", inside);
            else
                value_set_initializer(value, inside);
        }
    return model_status(model, error);
}

const Pass external_shapes_pass = {
    .name = "external-shapes",
    .summary = "store in the model itself the constants that decide a shape",
    .run = run,
};

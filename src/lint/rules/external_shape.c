#include "lint/rule.h"
#include "target/ort_support.h"

static const Fix move = {"external-shapes", true, "store it in the model itself", NULL};

static void check(Lint *lint)
{
    FOR_EACH_NODE_DEEP(node, lint->model->graph)
        for (size_t i = 0; i < node->input_count; i++) {
            if (!ort_cannot_read_operand(node, i))
                continue;
            Finding *finding =
                lint_at_node(lint, node, "%s takes its shape from %s, which lies in a side file",
                             lint_node(lint, node), lint_name(lint, node->inputs[i]));
            finding->tensor = node->inputs[i];
            finding->consequence =
                "ONNX Runtime refuses the model: \"Cannot parse data from external tensors\".";
            lint_fix(lint, finding, &move);
        }
}

const Rule external_shape_rule = {
    .name = "external-shape",
    .severity = SEVERITY_WARNING,
    .summary = "a constant that decides a shape is in a side file",
    .detects =
        "The target of a Reshape, the scales of a Resize, the bounds of a Slice or the like, "
        "stored as external data. onnx.save does that with size_threshold=0.",
    .harm = "ONNX Runtime infers shapes before it reads side files, and fails to load the model.",
    .remedy = "onnx-prune stores such constants in the model, and leaves the weights outside.",
    .check = check,
};

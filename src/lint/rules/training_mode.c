#include "analysis/flow/quantized.h"
#include "ir/attribute.h"
#include "lint/rule.h"

enum { DROPOUT_RATIO = 1, DROPOUT_MODE = 2 };

static bool holds_zero(const Value *value)
{
    const Tensor *tensor = value_fixed_tensor(value);
    return tensor && tensor->count == 1 && tensor_real(tensor, 0) == 0;
}

/* What training does to the node, or NULL. Before opset 14, further outputs asked for it. */
static const char *training_effect(const Node *node)
{
    if (node_is(node, "BatchNormalization") &&
        (node_int(node, "training_mode", 0) || node_output(node, 1)))
        return "It normalizes each batch by the batch's own statistics and ignores the learned "
               "ones, so results are wrong and it cannot be folded.";
    const Value *mode = node_is(node, "Dropout") ? node_input(node, DROPOUT_MODE) : NULL;
    if (value_fixed_tensor(mode) && !holds_zero(mode) &&
        !holds_zero(node_input(node, DROPOUT_RATIO)))
        return "It zeroes random elements, so no two runs agree.";
    return NULL;
}

static void check(Lint *lint)
{
    FOR_EACH_NODE_DEEP(node, lint->model->graph) {
        const char *effect = training_effect(node);
        if (!effect)
            continue;
        Finding *finding =
            lint_at_node(lint, node, "%s is in training mode", lint_node(lint, node));
        finding->consequence = effect;
        finding->help = "Call model.eval() and export again.";
    }
}

const Rule training_mode_rule = {
    .name = "training-mode",
    .severity = SEVERITY_WARNING,
    .summary = "a node was exported in training mode",
    .detects = "A BatchNormalization that computes its statistics from the batch, or a Dropout "
               "whose training_mode is a constant true and whose ratio is not 0.",
    .harm = "The model runs, and gives other results than it did in evaluation.",
    .remedy =
        "Export again in evaluation mode. onnx-prune leaves these nodes, since a repair would "
        "change the outputs.",
    .check = check,
};

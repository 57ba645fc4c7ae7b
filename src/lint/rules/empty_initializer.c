#include "analysis/values/emptiness.h"
#include "lint/rule.h"
#include "lint/stored.h"

static const Fix drop = {"empty-concat-inputs", true, "remove it from the Concat", NULL};

static void examine(Lint *lint, const Value *value)
{
    const Tensor *tensor = value_stored_tensor(value);
    if (tensor->state != TENSOR_SOUND || tensor->count > 0)
        return;
    const Node *reader = NULL;
    bool is_needless = !value_is_output(value);
    FOR_EACH_USE(use, value) {
        /* A Loop that gathers its results starts from an empty tensor. */
        if (input_accepts_placeholder(use->node, use->index) || node_is(use->node, "Loop"))
            continue;
        reader = use->node;
        is_needless &= concat_input_is_needless(lint->facts, use->node, use->index);
    }
    /* Only floats are quantized, and an empty list of sizes is how a scalar's shape is written. */
    if (!reader || !element_is_float(tensor->type))
        return;

    Finding *finding =
        lint_at_node(lint, reader, "%s reads the weight %s %s, which has no elements",
                     lint_node(lint, reader), lint_name(lint, value), lint_shape(lint, value));
    finding->tensor = value;
    finding->consequence =
        "It has no range to take a scale from. That stopped the quantizer of ONNX "
        "Runtime 1.9; 1.17 and later get past it.";
    lint_label(lint, finding, value, "empty");
    if (is_needless)
        lint_fix(lint, finding, &drop);
    else
        finding->help =
            "Remove the layer or the slice of size 0 from the source, and export again.";
}

static void check(Lint *lint)
{
    lint_each_stored(lint, examine);
}

const Rule empty_initializer_rule = {
    .name = "empty-initializer",
    .severity = SEVERITY_WARNING,
    .summary = "a weight has no elements",
    .detects =
        "A stored float tensor with a size of 0 that a node reads as data. An empty "
        "tensor that stands for an omitted parameter, such as the roi or the scales of "
        "a Resize, is legal and does not count, nor does the first value of a Loop's variable.",
    .harm = "A quantizer asks each weight for its least and greatest element, and this one "
            "has neither. It was reported to stop the quantizer of ONNX Runtime 1.9; 1.17, "
            "1.18 and 1.26 get past it.",
    .remedy = "onnx-prune removes it when it only feeds Concat nodes. Otherwise remove its "
              "cause from the source.",
    .check = check,
};

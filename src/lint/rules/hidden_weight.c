#include "lint/rule.h"

static void examine(Lint *lint, const Node *node, size_t index)
{
    const Value *weight = node->inputs[index];
    if (!hidden_weight_source(weight) || !lint_awaits_quantizer(lint, node))
        return;
    Finding *finding =
        lint_at_node(lint, node, "the %s of %s comes from %s", index == 1 ? "weight" : "bias",
                     lint_node(lint, node), lint_node(lint, weight->producer));
    finding->tensor = weight;
    finding->consequence =
        "ONNX Runtime 1.17, 1.18 and 1.26 take it for an activation. There is no error, "
        "but it stays float in the file, and the node may get no integer kernel.";
    lint_blame_ancestors(lint, finding, weight);
    const Fix *fix = lint_folding_fix(lint, weight);
    if (fix)
        lint_fix(lint, finding, fix);
    else
        finding->help = "Other nodes read its source too. Export a copy of it for this node.";
}

static void check(Lint *lint)
{
    FOR_EACH_NODE_DEEP(node, lint->model->graph)
        if (node_has_trait(node, OP_WEIGHTED))
            for (size_t i = 1; i < node->input_count; i++)
                examine(lint, node, i);
}

const Rule hidden_weight_rule = {
    .name = "hidden-weight",
    .severity = SEVERITY_WARNING,
    .summary = "a weight sits behind Constant, Cast or Identity",
    .detects = "The weight or bias of a Conv, ConvTranspose, Gemm or MatMul that is a Constant "
               "node, or a stored float tensor behind Cast, Identity, Transpose or a "
               "reshaping. An operand that is really computed, as in attention, does not "
               "count, and nor does one behind DequantizeLinear.",
    .harm = "ONNX Runtime's quantizer knows a weight only as an initializer that the node "
            "reads directly. Any other is calibrated like an activation, with one scale for "
            "all channels, and stays float in the file. Nothing says so.",
    .remedy = "onnx-prune stores each such weight as an initializer, unless other nodes read "
              "its source too, as with a tied embedding, and the file would grow.",
    .check = check,
};

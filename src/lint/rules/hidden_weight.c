#include "lint/rule.h"

enum { MOST_COMPUTING_NODES = 32 };

/* Whether constants alone make the value, and none of them is a weight that was quantized. */
static bool is_computed_from_constants(const Value *value, size_t *budget)
{
    const Tensor *stored = value_stored_tensor(value);
    if (stored)
        return element_bits(stored->type) > 8;
    const Node *node = value->producer;
    if (!node || *budget == 0 || !op_find(node) || node->subgraphs.count > 0 ||
        node_has_trait(node, OP_RANDOM | OP_QUANTIZED))
        return false;
    --*budget;
    size_t count = node_is(node, "CastLike") ? MIN(node->input_count, 1) : node->input_count;
    for (size_t i = 0; i < count; i++)
        if (node->inputs[i] && !is_computed_from_constants(node->inputs[i], budget))
            return false;
    return true;
}

static bool is_hidden(const Lint *lint, const Value *value)
{
    size_t budget = MOST_COMPUTING_NODES;
    return hidden_weight_source(value) ||
           (value && value->producer && element_is_float(fact_of(lint->facts, value)->element) &&
            is_computed_from_constants(value, &budget));
}

static bool can_be_parameter(const Node *node, size_t index)
{
    size_t budget = MOST_COMPUTING_NODES;
    const Value *right = node_input(node, 1);
    return index > 0 || ((node_is(node, "MatMul") || node_is(node, "Gemm")) && right &&
                         !is_computed_from_constants(right, &budget));
}

static void examine(Lint *lint, const Node *node, size_t index)
{
    const Value *weight = node->inputs[index];
    if (!is_hidden(lint, weight) || !can_be_parameter(node, index) ||
        !lint_awaits_quantizer(lint, node))
        return;
    Finding *finding =
        lint_at_node(lint, node, "the %s of %s comes from %s", index < 2 ? "weight" : "bias",
                     lint_node(lint, node), lint_node(lint, weight->producer));
    finding->tensor = weight;
    finding->consequence =
        "ONNX Runtime 1.17, 1.18 and 1.26 take it for an activation. There is no error, "
        "but it stays float in the file, and the node may get no integer kernel.";
    lint_blame_ancestors(lint, finding, weight);
    const Fix *fix = lint_folding_fix(lint, weight);
    if (fix)
        lint_fix(lint, finding, fix);
    else if (hidden_weight_source(weight))
        finding->help = "Other nodes read its source too. Export a copy of it for this node.";
    else
        finding->help = "onnx-prune computes and stores it, unless that would swell the file.";
}

static void check(Lint *lint)
{
    FOR_EACH_NODE_DEEP(node, lint->model->graph)
        if (node_has_trait(node, OP_WEIGHTED))
            for (size_t i = 0; i < node->input_count; i++)
                examine(lint, node, i);
}

const Rule hidden_weight_rule = {
    .name = "hidden-weight",
    .severity = SEVERITY_WARNING,
    .summary = "a weight sits behind Constant, Cast or Identity",
    .detects =
        "The weight or bias of a Conv, ConvTranspose, Gemm or MatMul that is a Constant "
        "node, or is computed from constants alone: by Cast, Identity, Transpose, Split, weight "
        "normalization or the like. An operand that depends on an input, as in attention, does not "
        "count, and nor does one behind DequantizeLinear.",
    .harm = "ONNX Runtime's quantizer knows a weight only as an initializer that the node "
            "reads directly. Any other is calibrated like an activation, with one scale for "
            "all channels, and stays float in the file. Nothing says so.",
    .remedy = "onnx-prune stores each such weight as an initializer, unless other nodes read "
              "its source too, as with a tied embedding, and the file would grow.",
    .check = check,
};

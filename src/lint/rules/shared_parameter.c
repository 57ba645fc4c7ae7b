#include "lint/rule.h"

static const Fix split = {"split-biases", true, "give each node its own bias", NULL};

static void examine_bias(Lint *lint, const Node *node)
{
    const Value *bias = node_input(node, 2);
    const WeightScan *scan = bias_is_shared(node) ? weights_scan(lint->weights, bias) : NULL;
    /* Zeros are the same at any scale. */
    if (!scan || scan->peak == 0 || !lint_awaits_quantizer(lint, node))
        return;
    Finding *finding = lint_at_node(lint, node, "%s shares its bias %s with another node",
                                    lint_node(lint, node), lint_name(lint, bias));
    finding->tensor = bias;
    finding->consequence =
        "Each node needs it at another scale. ONNX Runtime 1.17 and 1.18 store it once, "
        "and one node's output is wrong, with no error.";
    lint_blame(lint, finding, bias->uses->node);
    lint_fix(lint, finding, &split);
}

static void examine_weight(Lint *lint, const Value *weight)
{
    const Node *first = NULL;
    size_t rank = weight->initializer->rank;
    FOR_EACH_USE(use, weight) {
        const Node *node = use->node;
        if (use->index != 1 || weight_output_axis(node, rank) == NO_CHANNEL_AXIS ||
            !lint_awaits_quantizer(lint, node))
            continue;
        first = first ? first : node;
        if (weight_output_axis(node, rank) == weight_output_axis(first, rank))
            continue;
        Finding *finding =
            lint_at_node(lint, node, "%s and %s have their channels on different axes of %s",
                         lint_node(lint, node), lint_node(lint, first), lint_name(lint, weight));
        finding->tensor = weight;
        finding->consequence = "One set of per-channel scales cannot serve both.";
        finding->help = "Quantize per tensor, or use onnx-quant:";
        lint_suggest_quant(lint, finding, NULL);
        lint_blame(lint, finding, first);
        return;
    }
}

static void check(Lint *lint)
{
    FOR_EACH_NODE_DEEP(node, lint->model->graph)
        examine_bias(lint, node);
    for (size_t i = 0; i < lint->graphs.count; i++)
        FOR_EACH_INITIALIZER(value, lint->graphs.items[i])
            if (value->use_count > 1)
                examine_weight(lint, value);
}

const Rule shared_parameter_rule = {
    .name = "shared-parameter",
    .severity = SEVERITY_WARNING,
    .summary = "one bias or weight would need two scales",
    .detects = "A bias, other than all zeros, that two weighted nodes read; or a weight whose "
               "readers have their output channels on different axes. A weight that all its "
               "readers use alike is fine.",
    .harm = "A bias is stored as int32, at the scale of the node's input times that of its "
            "weight. ONNX Runtime 1.17 and 1.18 store a shared one once, so the integer "
            "kernel of the other node adds the wrong numbers. 1.26 makes a copy, whose name "
            "can collide with another tensor's.",
    .remedy = "onnx-prune gives each node its own bias. For a shared weight, quantize per "
              "tensor or use onnx-quant.",
    .check = check,
};

#include <inttypes.h>

#include "ir/opsets.h"
#include "lint/rule.h"
#include "passes/convert_opset.h"

static const Fix convert = {"convert-opset", true, "convert the operators to opset 13", NULL};

static bool has_weights_to_quantize(Lint *lint)
{
    FOR_EACH_NODE_DEEP(node, lint->model->graph)
        if (node_has_trait(node, OP_WEIGHTED) && lint_awaits_quantizer(lint, node))
            return true;
    return false;
}

static void check(Lint *lint)
{
    int64_t opset = model_opset(lint->model, "");
    if (opset <= 0 || opset >= PER_CHANNEL_OPSET || !has_weights_to_quantize(lint))
        return;
    Finding *finding = lint_at_graph(lint, lint->model->graph,
                                     "opset %" PRId64 " has no per-channel scales", opset);
    finding->consequence =
        "With per_channel, ONNX Runtime 1.17 and 1.18 stop with \"Per-Channel support "
        "with QDQ format requires onnx opset version 13 or above\". What 1.26 writes "
        "fails to load with \"Unrecognized attribute: axis for operator "
        "DequantizeLinear\".";
    const Node *obstacle = opset_obstacle(lint->model, lint->facts, PER_CHANNEL_OPSET);
    if (!obstacle) {
        lint_fix(lint, finding, &convert);
        return;
    }
    lint_detail(lint, finding, "%s cannot be converted", lint_node(lint, obstacle));
    lint_blame(lint, finding, obstacle);
    finding->help = "Export again at opset 13 or later.";
}

const Rule old_opset_rule = {
    .name = "old-opset",
    .severity = SEVERITY_WARNING,
    .summary = "the opset is too old for per-channel scales",
    .detects = "A float model with weighted nodes whose opset is below 13.",
    .harm = "DequantizeLinear has an axis only from opset 13, and one scale for a whole "
            "weight costs accuracy. Asked for per-channel scales, ONNX Runtime 1.17 and "
            "1.18 say \"Per-Channel support with QDQ format requires onnx opset version 13 "
            "or above.\" 1.26 writes a model that fails to load with \"Unrecognized "
            "attribute: axis for operator DequantizeLinear\".",
    .remedy = "onnx-prune converts the operators. Changing only the number breaks Squeeze, "
              "Split, Softmax and others.",
    .check = check,
};

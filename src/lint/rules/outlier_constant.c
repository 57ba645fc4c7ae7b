#include "analysis/values/extremes.h"
#include "lint/rule.h"

static void examine(Lint *lint, const Node *node, const Value *constant)
{
    Outliers outliers;
    if (!outliers_find(&outliers, lint->weights, constant) || !lint_awaits_quantizer(lint, node))
        return;
    Finding *finding = lint_at_node(
        lint, node, "%s adds %s, which reaches %.3g but is typically below %.2g",
        lint_node(lint, node), lint_name(lint, constant), outliers.peak, outliers.typical);
    finding->tensor = constant;
    finding->consequence =
        "The few large values set the scale of the sum, and the rest lose most of their "
        "levels. ONNX Runtime 1.17, 1.18 and 1.26 report no error.";
    finding->help = "Exclude the sum and the normalization that reads it, or use onnx-quant:";
    lint_suggest_quant(lint, finding, NULL);
}

static void check(Lint *lint)
{
    FOR_EACH_NODE_DEEP(node, lint->model->graph)
        if (node_is(node, "Add"))
            for (size_t i = 0; i < node->input_count; i++)
                examine(lint, node, node->inputs[i]);
}

const Rule outlier_constant_rule = {
    .name = "outlier-constant",
    .severity = SEVERITY_NOTE,
    .summary = "a few huge values of an addend would set a scale",
    .detects = "A stored tensor that is added to another, such as a position embedding, whose "
               "largest value is 100 or more while 98 in 100 of its elements are 64 times "
               "smaller. A grid of coordinates is evenly spread and does not count. Masks are "
               "left to extreme-constant.",
    .harm = "One scale must reach the outlier, which leaves a few levels for every ordinary "
            "token. A normalization after the sum then amplifies the rounding noise. "
            "Outliers that only arise at run time cannot be seen in the graph; onnx-diff "
            "--layers finds those.",
    .remedy = "Keep the sum and the input of the normalization in float, as onnx-quant does.",
    .check = check,
};

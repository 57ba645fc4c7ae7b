#include "analysis/windows.h"
#include "lint/rule.h"
#include "target/ort_support.h"

static const Fix list_pads = {"explicit-pads", true, "list the pads", NULL};

static void report(Lint *lint, const Node *node)
{
    Finding *finding =
        lint_at_node(lint, node, "%s has SAME padding and a dilation", lint_node(lint, node));
    bool is_convolution = node_input(node, 1) != NULL;
    finding->consequence = is_convolution
                               ? "ONNX Runtime loads the model, and stops on the first run: "
                                 "\"Dilation not supported for AutoPadType::SAME_UPPER\"."
                               : "ONNX Runtime pads as if there were no dilation, so the result is "
                                 "smaller than ONNX specifies.";
    Pads pads;
    if (is_convolution && window_same_pads(&pads, lint->facts, node))
        lint_fix(lint, finding, &list_pads);
    else if (is_convolution)
        finding->help = "The pads depend on the input's size. Fix that with onnx-prune --input.";
    else
        finding->help = "Give the pads as numbers in the source.";
}

static void check(Lint *lint)
{
    FOR_EACH_NODE_DEEP(node, lint->model->graph)
        if (ort_mishandles_padding(node) && lint_runs_on_ort(lint))
            report(lint, node);
}

const Rule dilated_same_padding_rule = {
    .name = "dilated-same-padding",
    .severity = SEVERITY_WARNING,
    .summary = "SAME padding with a dilation does not run",
    .detects = "A convolution or a pool whose auto_pad is SAME_UPPER or SAME_LOWER, and that has a "
               "dilation above 1, as PyTorch exports padding=\"same\". A ConvTranspose is fine.",
    .harm =
        "ONNX Runtime fails on the convolution, and gives the pool another size than ONNX does.",
    .remedy = "onnx-prune lists the pads of a convolution whose stride is 1 or whose input has a "
              "fixed size.",
    .check = check,
};

#include "ir/attribute.h"
#include "lint/rule.h"

static const Fix fold = {"gemm-scaling", true, "fold alpha and beta into the parameters", NULL};

static void check(Lint *lint)
{
    FOR_EACH_NODE_DEEP(node, lint->model->graph) {
        if (!gemm_is_scaled(node) || !lint_awaits_quantizer(lint, node))
            continue;
        Finding *finding =
            lint_at_node(lint, node, "%s has alpha %g and beta %g", lint_node(lint, node),
                         node_float(node, "alpha", 1), node_float(node, "beta", 1));
        finding->consequence =
            "The integer kernel of ONNX Runtime 1.17, 1.18 and 1.26 multiplies the bias by "
            "alpha too, with no error, and has no beta.";
        if (gemm_scaling_can_fold(lint->weights, node))
            lint_fix(lint, finding, &fold);
        else
            finding->help = "Write the factor as a Mul of its own, or keep the node in float.";
    }
}

const Rule gemm_scaling_rule = {
    .name = "gemm-scaling",
    .severity = SEVERITY_WARNING,
    .summary = "alpha or beta of a Gemm is not 1",
    .detects = "A Gemm whose alpha is not 1, or that has a bias and a beta that is not 1.",
    .harm = "ONNX Runtime fuses a quantized Gemm into QGemm, which applies alpha after "
            "adding the bias. The model is right with graph optimizations off and wrong in "
            "a default session.",
    .remedy = "onnx-prune multiplies the factors into the weight and the bias, when those are "
              "constant and would not overflow.",
    .check = check,
};

/* ONNX Runtime's integer Gemm applies alpha to the bias too, and ignores beta. */
#include "analysis/weights/weights.h"
#include "passes/repair/repairs.h"
#include "passes/rewrite.h"
#include "passes/scaling.h"

static bool fold_factor(PassContext *context, Node *node, const char *attribute, size_t index)
{
    double factor = node_float(node, attribute, 1);
    const Tensor *tensor = value_constant(node_input(node, index));
    if (factor == 1 || !tensor || !element_is_float(tensor->type))
        return false;
    const Tensor *scaled = tensor_scale(context, tensor, &factor, ONE_CHANNEL);
    if (!scaled)
        return false;
    pass_report(context, "folded %s of %s into %s", attribute, pass_node_name(context, node),
                pass_value_name(context, node->inputs[index]));
    node_set_constant(node, index, attribute, scaled);
    node_remove_attribute(node, attribute);
    return true;
}

static bool rewrite(PassContext *context, const Facts *facts, Node *node)
{
    (void)facts;
    return gemm_is_scaled(node) &&
           (fold_factor(context, node, "alpha", 1) || fold_factor(context, node, "alpha", 0) ||
            fold_factor(context, node, "beta", 2));
}

const Pass gemm_scaling_pass = {
    .name = "gemm-scaling",
    .summary = "fold Gemm's alpha into its weight and beta into its bias",
    .rewrite = rewrite,
};

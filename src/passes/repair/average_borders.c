/* A pool that counts no padding means the same to both of ONNX Runtime's kernels. */
#include "passes/opset/steps.h"
#include "passes/repair/repairs.h"
#include "target/ort_support.h"

static bool rewrite(PassContext *context, const Facts *facts, Node *node)
{
    int64_t opset = node_opset(node);
    if (!ort_only_optimizer_miscounts(facts, node) ||
        average_leave_overhang_out(&(Conversion){node, facts, opset, opset}))
        return false;
    pass_report(context, "kept %s from counting what overhangs its padding",
                pass_node_name(context, node));
    return true;
}

const Pass average_borders_pass = {
    .name = "average-borders",
    .summary = "spell out the border of an AveragePool that a default session would miscount",
    .rewrite = rewrite,
};

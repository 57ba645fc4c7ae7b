/* Listed pads mean the same to every runtime and every version of ONNX's inference. */
#include "analysis/windows.h"
#include "passes/repair/repairs.h"
#include "passes/rewrite.h"
#include "target/ort_support.h"

static bool rewrite(PassContext *context, const Facts *facts, Node *node)
{
    Pads pads;
    if (ort_mishandles_padding(node) && node_input(node, 1) && window_same_pads(&pads, facts, node))
        node_remove_attribute(node, "auto_pad");
    else if (!context->only_fatal && window_floor_pads(&pads, facts, node))
        node_remove_attribute(node, "ceil_mode");
    else
        return false;
    node_set_ints(node, "pads", pads.items, pads.count);
    pass_report(context, "listed the pads of %s", pass_node_name(context, node));
    return true;
}

const Pass explicit_pads_pass = {
    .name = "explicit-pads",
    .summary = "list the pads of a dilated SAME convolution, and of a pool that drops a window",
    .rewrite = rewrite,
};

/* Nodes whose output is one of their inputs. */
#include "analysis/flow/no_ops.h"
#include "passes/rewrite.h"
#include "passes/simplify/simplifications.h"
#include "target/ort_optimizer.h"

static bool rewrite(PassContext *context, const Facts *facts, Node *node)
{
    Value *source = no_op_source(facts, node);
    if (!source || node_is_fence(facts, node) ||
        (node_is(node, "Identity") && !value_can_forward(node->outputs[0], source)))
        return false;
    pass_report(context, "removed %s, which changes nothing", pass_node_name(context, node));
    node_bypass(node, source);
    return true;
}

const Pass no_ops_pass = {
    .name = "no-ops",
    .summary = "remove nodes that pass an input on unchanged",
    .rewrite = rewrite,
};

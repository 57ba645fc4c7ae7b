/* Exporters compute the target of a Reshape or an Expand even where a constant could say it. */
#include "passes/rewrite.h"
#include "passes/simplify/reshape_target.h"
#include "passes/simplify/simplifications.h"

/* A 1 leaves an axis as it is. */
static bool expand_target_find(int64_t *target, const Fact *from, const Fact *to)
{
    if (!from->has_rank || !to->has_rank || from->rank > to->rank)
        return false;
    size_t added = to->rank - from->rank;
    for (size_t i = 0; i < to->rank; i++) {
        if (expr_number(&target[i], to->dims[i]))
            continue;
        if (i < added || expr_equal(from->dims[i - added], to->dims[i]) != ANSWER_YES)
            return false;
        target[i] = 1;
    }
    return true;
}

static bool rewrite(PassContext *context, const Facts *facts, Node *node)
{
    const Value *computed = node_input(node, 1);
    if (!computed || !computed->producer)
        return false;
    const Fact *from = fact_of(facts, node->inputs[0]), *to = fact_of(facts, node->outputs[0]);
    int64_t target[MAX_RANK];
    bool is_found = node_is(node, "Reshape")
                        ? reshape_target_find(target, from, to, reshape_open_axis(facts, node))
                        : node_is(node, "Expand") && expand_target_find(target, from, to);
    if (!is_found)
        return false;
    pass_report(context, "gave %s a constant target", pass_node_name(context, node));
    node_set_constant_ints(node, 1, "shape", target, to->rank);
    node_remove_attribute(node, "allowzero");
    return true;
}

const Pass constant_targets_pass = {
    .name = "constant-targets",
    .summary = "replace the computed target of a Reshape or an Expand by a constant",
    .rewrite = rewrite,
};

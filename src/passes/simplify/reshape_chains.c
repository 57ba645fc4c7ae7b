/* Of successive Reshape, Flatten, Squeeze and Unsqueeze nodes, only the last shape matters. */
#include "passes/rewrite.h"
#include "passes/simplify/reshape_target.h"
#include "passes/simplify/simplifications.h"
#include "target/ort_quirks.h"

/* `inner` and `outer` add or drop axes of size 1; the ranks are those with the axes present. */
static bool merge_axes(const Facts *facts, Node *node, const Node *inner, size_t inner_rank,
                       const Node *outer, size_t rank)
{
    uint64_t inner_axes, outer_axes;
    if (!node_axes_mask(&inner_axes, facts, inner, inner_rank) ||
        !node_axes_mask(&outer_axes, facts, outer, rank))
        return false;
    int64_t axes[MAX_RANK];
    size_t count = 0, inner_axis = 0;
    for (size_t axis = 0; axis < rank; axis++)
        if ((outer_axes >> axis & 1) || (inner_axes >> inner_axis++ & 1))
            axes[count++] = (int64_t)axis;
    if (node_input(node, 1))
        node_set_constant_ints(node, 1, "axes", axes, count);
    else
        node_set_ints(node, "axes", axes, count);
    return true;
}

/* Makes the node give its present output from the input of `first`. */
static bool skip_over(const Facts *facts, Node *node, const Node *first)
{
    const Fact *from = fact_of(facts, first->inputs[0]), *to = fact_of(facts, node->outputs[0]);
    const Fact *between = fact_of(facts, node->inputs[0]);
    if (fact_same_shape(from, to) == ANSWER_YES) {
        node_become(node, "Identity", VALUES(node->inputs[0]));
        return true;
    }
    if (reshape_stands_alone(facts, node))
        return true;
    if (from->has_rank && between->has_rank && to->has_rank) {
        if (node_is(first, "Unsqueeze") && node_is(node, "Unsqueeze"))
            return merge_axes(facts, node, first, between->rank, node, to->rank);
        if (node_is(first, "Squeeze") && node_is(node, "Squeeze") &&
            merge_axes(facts, node, node, between->rank, first, from->rank))
            return true;
    }
    int64_t target[MAX_RANK];
    if ((!node_is(node, "Reshape") && !node_private_feeder(node, 0)) ||
        !reshape_target_find(target, from, to, reshape_open_axis(facts, node)))
        return false;
    node_become(node, "Reshape", VALUES(node->inputs[0]));
    node_set_constant_ints(node, 1, "shape", target, to->rank);
    return true;
}

/* onnx-quant writes this pair before a node that the runtime must not put channels-last. */
static bool is_fence(const Node *first, const Node *node)
{
    const Node *reader = value_only_user(node->outputs[0]);
    if (node_is(reader, "Sum") && node_output(reader, 0))
        reader = value_only_user(reader->outputs[0]);
    return node_is(first, "Flatten") && reader && ort_misreads_axes(reader);
}

static bool rewrite(PassContext *context, const Facts *facts, Node *node)
{
    Node *first = node_feeder(node, 0);
    if (!node_only_reshapes(node) || !node_only_reshapes(first) || is_fence(first, node) ||
        !reshape_can_skip(facts, first, node))
        return false;
    const char *name = pass_node_name(context, node);
    if (!skip_over(facts, node, first))
        return false;
    pass_report(context, "merged %s into %s", pass_node_name(context, first), name);
    node_repoint(node, 0, first->inputs[0]);
    return true;
}

const Pass reshape_chains_pass = {
    .name = "reshape-chains",
    .summary = "merge successive Reshape, Flatten, Squeeze and Unsqueeze nodes",
    .rewrite = rewrite,
};

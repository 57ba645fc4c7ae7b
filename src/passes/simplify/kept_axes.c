/* An Unsqueeze that puts back the axes which a reduction or a Gather dropped. */
#include "passes/rewrite.h"
#include "passes/simplify/simplifications.h"

static bool keep_reduced_axes(const Facts *facts, Node *reduction, size_t rank, uint64_t restored)
{
    uint64_t reduced;
    if (!node_has_trait(reduction, OP_REDUCES) || node_int(reduction, "keepdims", 1) != 0 ||
        !node_axes_mask(&reduced, facts, reduction, rank) || reduced != restored)
        return false;
    node_set_int(reduction, "keepdims", 1);
    return true;
}

static bool keep_gathered_axis(Node *gather, size_t rank, uint64_t restored)
{
    const Tensor *index = value_constant(node_input(gather, 1));
    int64_t axis = node_int(gather, "axis", 0);
    if (!node_is(gather, "Gather") || !index || index->rank != 0 || !axis_normalize(&axis, rank) ||
        restored != (uint64_t)1 << axis)
        return false;
    node_set_constant_ints(gather, 1, "indices", INTS(tensor_int(index, 0)));
    return true;
}

static bool rewrite(PassContext *context, const Facts *facts, Node *node)
{
    Node *first = node_is(node, "Unsqueeze") ? node_private_feeder(node, 0) : NULL;
    const Fact *data = fact_of(facts, first ? first->inputs[0] : NULL);
    uint64_t restored;
    if (!first || !data->has_rank || !node_axes_mask(&restored, facts, node, data->rank) ||
        !(keep_reduced_axes(facts, first, data->rank, restored) ||
          keep_gathered_axis(first, data->rank, restored)))
        return false;
    pass_report(context, "merged %s into %s", pass_node_name(context, node),
                pass_node_name(context, first));
    node_merge_into_producer(node, 0);
    return true;
}

const Pass kept_axes_pass = {
    .name = "kept-axes",
    .summary = "let a reduction or a Gather keep the axes that an Unsqueeze puts back",
    .rewrite = rewrite,
};

/* Two Transposes are one, and often none. */
#include "passes/rewrite.h"
#include "passes/simplify/simplifications.h"

static bool read_order(int64_t *order, const Node *node, size_t rank)
{
    Ints listed = node_ints(node, "perm");
    if (listed.count != 0 && listed.count != rank)
        return false;
    for (size_t i = 0; i < rank; i++) {
        order[i] = listed.count ? listed.items[i] : (int64_t)(rank - 1 - i);
        if (order[i] < 0 || order[i] >= (int64_t)rank)
            return false;
    }
    return true;
}

static bool rewrite(PassContext *context, const Facts *facts, Node *node)
{
    Node *first = node_feeder(node, 0);
    if (!node_is(node, "Transpose") || !node_is(first, "Transpose"))
        return false;
    const Fact *result = fact_of(facts, node->outputs[0]);
    size_t rank = result->has_rank ? result->rank : node_ints(node, "perm").count;
    int64_t earlier[MAX_RANK], order[MAX_RANK];
    if (rank == 0 || rank > MAX_RANK || !read_order(earlier, first, rank) ||
        !read_order(order, node, rank))
        return false;
    for (size_t i = 0; i < rank; i++)
        order[i] = earlier[order[i]];
    pass_report(context, "merged %s into %s", pass_node_name(context, first),
                pass_node_name(context, node));
    node_set_ints(node, "perm", order, rank);
    node_repoint(node, 0, first->inputs[0]);
    return true;
}

const Pass transpose_chains_pass = {
    .name = "transpose-chains",
    .summary = "merge successive Transposes",
    .rewrite = rewrite,
};

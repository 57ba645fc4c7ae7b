/* A Concat that only feeds another along the same axis is a part of it. */
#include "passes/rewrite.h"
#include "passes/simplify/simplifications.h"

/* Keeps the work on a long chain linear. */
enum { MOST_INPUTS = 64 };

static bool joins_alike(const Facts *facts, const Node *inner, const Node *outer)
{
    int64_t a = node_int(inner, "axis", 0), b = node_int(outer, "axis", 0);
    const Fact *result = fact_of(facts, outer->outputs[0]);
    return a == b || (result->has_rank && axis_normalize(&a, result->rank) &&
                      axis_normalize(&b, result->rank) && a == b);
}

static void splice(Node *node, size_t index, const Node *inner)
{
    size_t extra = inner->input_count - 1;
    for (size_t i = node->input_count; i-- > index + 1;)
        node_set_input(node, i + extra, node->inputs[i]);
    for (size_t i = 1; i <= extra; i++)
        node_set_input(node, index + i, inner->inputs[i]);
    node_repoint(node, index, inner->inputs[0]);
}

static bool rewrite(PassContext *context, const Facts *facts, Node *node)
{
    for (size_t i = 0; node_is(node, "Concat") && i < node->input_count; i++) {
        const Node *inner = node_private_feeder(node, i);
        if (!node_is(inner, "Concat") || !joins_alike(facts, inner, node) ||
            node->input_count + inner->input_count > MOST_INPUTS)
            continue;
        pass_report(context, "merged %s into %s", pass_node_name(context, inner),
                    pass_node_name(context, node));
        splice(node, i, inner);
        return true;
    }
    return false;
}

const Pass concat_chains_pass = {
    .name = "concat-chains",
    .summary = "merge a Concat into the next along the same axis",
    .rewrite = rewrite,
};

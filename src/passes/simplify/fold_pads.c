/* A Conv can add its own border of zeros. */
#include "passes/rewrite.h"
#include "passes/simplify/simplifications.h"

enum { PADS = 1, FILL, AXES };
enum { FIRST_SPATIAL_AXIS = 2 };

static bool pads_with_zeros(const Node *pad)
{
    const Tensor *fill = value_constant(node_input(pad, FILL));
    return same_string(node_string(pad, "mode", "constant"), "constant") &&
           node_float(pad, "value", 0) == 0 &&
           (!node_input(pad, FILL) || (fill && tensor_is_all(fill, 0)));
}

/* Adds the Pad's amounts to the Conv's: all the beginnings, then all the ends. */
static bool add_border(int64_t *border, const Facts *facts, const Node *pad, size_t rank)
{
    IntOperand pads = int_operand(facts, pad, PADS, "pads");
    IntOperand axes = int_operand(facts, pad, AXES, NULL);
    size_t count = axes.count ? axes.count : rank;
    if (!pads.is_known || !axes.is_known || pads.count != 2 * count)
        return false;
    for (size_t i = 0; i < pads.count; i++) {
        int64_t axis = axes.count ? axes.items[i % count] : (int64_t)(i % count);
        if (pads.items[i] == 0)
            continue;
        if (pads.items[i] < 0 || !axis_normalize(&axis, rank) || axis < FIRST_SPATIAL_AXIS)
            return false;
        size_t side = i / count * (rank - FIRST_SPATIAL_AXIS);
        int64_t *amount = &border[side + (size_t)axis - FIRST_SPATIAL_AXIS];
        if (__builtin_add_overflow(*amount, pads.items[i], amount))
            return false;
    }
    return true;
}

static bool rewrite(PassContext *context, const Facts *facts, Node *node)
{
    Node *pad = node_feeder(node, 0);
    if (!node_is(node, "Conv") || !node_is(pad, "Pad") || !pads_with_zeros(pad))
        return false;
    const char *padding = node_string(node, "auto_pad", "NOTSET");
    size_t rank = fact_of(facts, node->outputs[0])->rank;
    if (rank <= FIRST_SPATIAL_AXIS ||
        !(same_string(padding, "NOTSET") || same_string(padding, "VALID")))
        return false;

    size_t count = 2 * (rank - FIRST_SPATIAL_AXIS);
    int64_t border[2 * MAX_RANK] = {0};
    Ints own = node_ints(node, "pads");
    if (own.count != 0 && (own.count != count || same_string(padding, "VALID")))
        return false;
    for (size_t i = 0; i < own.count; i++)
        border[i] = own.items[i];
    if (!add_border(border, facts, pad, rank))
        return false;
    pass_report(context, "folded %s into %s", pass_node_name(context, pad),
                pass_node_name(context, node));
    node_remove_attribute(node, "auto_pad");
    node_set_ints(node, "pads", border, count);
    node_repoint(node, 0, pad->inputs[0]);
    return true;
}

const Pass fold_pads_pass = {
    .name = "fold-pads",
    .summary = "fold a Pad of zeros into the Conv that follows it",
    .rewrite = rewrite,
};

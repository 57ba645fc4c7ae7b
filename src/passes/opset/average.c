/* AveragePool has another kernel from opset 19, and each counts some borders wrongly. */
#include "analysis/windows.h"
#include "passes/opset/steps.h"

enum { FIRST_SPATIAL = 2, FILL = 2 };

static bool counts_padding(const Node *node)
{
    return node_int(node, "count_include_pad", 0) != 0;
}

/* The fill is -0, or the optimizer would merge the Pad back into the pool. */
static void move_pads_to_node(const Conversion *conversion, const Pads *pads)
{
    Node *node = conversion->node;
    Arena *arena = conversion_arena(conversion);
    ElementType element = conversion_fact(conversion, 0)->element;
    size_t axes = pads->count / 2, rank = FIRST_SPATIAL + axes;
    int64_t amounts[2 * MAX_RANK] = {0};
    memcpy(amounts + FIRST_SPATIAL, pads->items, axes * sizeof *amounts);
    memcpy(amounts + rank + FIRST_SPATIAL, pads->items + axes, axes * sizeof *amounts);
    Builder builder = builder_before(node);
    Value *border =
        conversion_constant(conversion, "pads", tensor_of_ints(arena, amounts, 2 * rank));
    Value *fill = element_is_float(element)
                      ? conversion_constant(conversion, "fill", tensor_scalar(arena, element, -0.0))
                      : NULL;
    Value *padded = BUILD(&builder, "Pad", node->inputs[0], border);
    if (fill)
        node_set_input(producer_of(padded), FILL, fill);
    node_set_input(node, 0, padded);
    node_remove_attribute(node, "pads");
    node_remove_attribute(node, "auto_pad");
}

/* Releases disagree on what the old node gives, so no rewrite would keep it on all of them. */
const char *average_border_changes(const Conversion *conversion)
{
    const Node *node = conversion->node;
    Pads pads;
    if (counts_padding(node) && window_may_overhang(conversion->facts, node))
        return "has ceil_mode and count_include_pad, and may overhang its padding: ONNX Runtime up "
               "to 1.26 would give another border from opset 19 on";
    if (counts_padding(node) && !window_pads(&pads, conversion->facts, node))
        return "counts SAME padding that depends on a free size: ONNX Runtime 1.24 would give "
               "another border from opset 19 on";
    return NULL;
}

/* The newer kernel of ONNX Runtime 1.24 takes one pad for another. */
void average_pads_to_node(const Conversion *conversion)
{
    Node *node = conversion->node;
    Pads pads;
    if (!counts_padding(node) || !window_pads(&pads, conversion->facts, node) ||
        !pads_are_uneven(&pads))
        return;
    move_pads_to_node(conversion, &pads);
    /* No window overhangs, but one that was dropped for beginning in the padding would return. */
    node_remove_attribute(node, "ceil_mode");
}

/* The older kernel of ONNX Runtime 1.20 to 1.26 would count what overhangs the padding. */
const char *average_leave_overhang_out(const Conversion *conversion)
{
    Node *node = conversion->node;
    if (!counts_padding(node) || !window_may_overhang(conversion->facts, node))
        return NULL;
    Pads pads;
    if (!window_pads(&pads, conversion->facts, node) ||
        window_may_begin_in_padding(conversion->facts, node))
        return "has a border that older kernels miscount";
    if (pads.count > 0 && (pads.items[0] != 0 || pads_are_uneven(&pads)))
        move_pads_to_node(conversion, &pads);
    node_remove_attribute(node, "count_include_pad");
    return NULL;
}

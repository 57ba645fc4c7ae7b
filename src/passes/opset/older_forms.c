/* Operators whose inputs, attributes or meaning were different in an older opset. */
#include "passes/opset/lower.h"
#include "passes/rewrite.h"

static const char *const unknown_rank = "has an input whose rank is not known";

/* An empty list is the same as none. */
static const char *second_input_to_attribute(const Conversion *conversion, const char *name)
{
    Node *node = conversion->node;
    IntOperand list = int_operand(conversion->facts, node, 1, NULL);
    if (!list.is_known)
        return "has a second input that is no short, constant list";
    if (node->input_count > 1)
        node_remove_input(node, 1);
    if (list.count > 0)
        node_set_ints(node, name, list.items, list.count);
    return NULL;
}

static const char *axes_to_attribute(const Conversion *conversion)
{
    Node *node = conversion->node;
    bool is_idle_without = node_int(node, "noop_with_empty_axes", 0) ||
                           (!node_has_trait(node, OP_REDUCES) && node_input(node, 1));
    const char *why = second_input_to_attribute(conversion, "axes");
    node_remove_attribute(node, "noop_with_empty_axes");
    if (!why && is_idle_without && !node_attribute(node, "axes"))
        return "has an empty list of axes, which used to mean all";
    return why;
}

static const char *split_sizes_to_attribute(const Conversion *conversion)
{
    return second_input_to_attribute(conversion, "split");
}

/* With num_outputs the last part may be smaller; without, all are equal. */
static const char *split_state_sizes(const Conversion *conversion)
{
    Node *node = conversion->node;
    if (!node_attribute(node, "num_outputs"))
        return NULL;
    const Fact *input = conversion_fact(conversion, 0);
    size_t axis;
    if (!fact_axis(&axis, input, node_int(node, "axis", 0)))
        return unknown_rank;
    node_remove_attribute(node, "num_outputs");
    int64_t parts = (int64_t)node->output_count;
    const Expr *length = input->dims[axis];
    if (expr_is(expr_modulo(length, expr_int(expr_pool(length), parts)), 0) == ANSWER_YES)
        return NULL;
    return split_list_sizes(conversion->facts, node) ? NULL
                                                     : "splits a size that may not divide evenly";
}

/* The old forms take all the axes from `axis` on as one, so the axis must be the last. */
static const char *softmax_over_last_axis(const Conversion *conversion)
{
    Node *node = conversion->node;
    const Fact *input = conversion_fact(conversion, 0);
    int64_t given = node_int(node, "axis", -1), last = (int64_t)input->rank - 1;
    size_t axis = 0;
    if (!fact_axis(&axis, input, given) && given != -1)
        return unknown_rank;
    node_set_int(node, "axis", input->has_rank ? last : -1);
    if (!input->has_rank || (int64_t)axis == last)
        return NULL;
    int64_t swap[MAX_RANK];
    for (size_t i = 0; i < input->rank; i++)
        swap[i] = i == axis ? last : (int64_t)((int64_t)i == last ? axis : i);
    Builder builder = builder_before(node);
    Value *moved = BUILD(&builder, "Transpose", node->inputs[0]);
    node_set_ints(producer_of(moved), "perm", swap, input->rank);
    node_set_input(node, 0, moved);
    node_set_ints(build_after(node, 0, "Transpose"), "perm", swap, input->rank);
    return NULL;
}

static const char *resize_add_placeholders(const Conversion *conversion)
{
    static const char *const roles[] = {NULL, "roi", "scales"};
    for (size_t i = 1; i < COUNT_OF(roles); i++)
        if (!node_input(conversion->node, i))
            node_set_constant(
                conversion->node, i, roles[i],
                tensor_new(conversion_arena(conversion), ELEMENT_FLOAT, 1, &(int64_t){0}));
    return NULL;
}

/* A tensor that has elements has no size of 0 to allow. */
static const char *reshape_drop_allowzero(const Conversion *conversion)
{
    if (node_int(conversion->node, "allowzero", 0) &&
        fact_is_empty(conversion_fact(conversion, 0)) != ANSWER_NO)
        return "may be given a size of 0, which used to mean the same as before";
    node_remove_attribute(conversion->node, "allowzero");
    return NULL;
}

static const char *shape_slice_afterwards(const Conversion *conversion)
{
    Node *node = conversion->node;
    int64_t start = node_int(node, "start", 0), end = node_int(node, "end", INT64_MAX);
    node_remove_attribute(node, "start");
    node_remove_attribute(node, "end");
    if (start == 0 && end == INT64_MAX)
        return NULL;
    Builder builder = builder_before(node);
    Node *slice = build_after(node, 0, "Slice");
    node_set_input(slice, 1, build_ints(&builder, "start", &start, 1));
    node_set_input(slice, 2, build_ints(&builder, "end", &end, 1));
    return NULL;
}

static const char *pad_cover_all_axes(const Conversion *conversion)
{
    enum { PADS = 1, AXES = 3 };
    Node *node = conversion->node;
    if (!node_input(node, AXES)) {
        node_trim(node);
        return NULL;
    }
    const Fact *input = conversion_fact(conversion, 0);
    IntOperand axes = int_operand(conversion->facts, node, AXES, NULL);
    IntOperand pads = int_operand(conversion->facts, node, PADS, NULL);
    if (!axes.is_known || !pads.is_known || pads.count != 2 * axes.count)
        return "pads chosen axes by amounts that are not constant";
    int64_t all[2 * MAX_RANK] = {0};
    for (size_t i = 0, axis; i < axes.count; i++) {
        if (!fact_axis(&axis, input, axes.items[i]))
            return unknown_rank;
        all[axis] = pads.items[i];
        all[input->rank + axis] = pads.items[axes.count + i];
    }
    node_set_constant_ints(node, PADS, "pads", all, 2 * input->rank);
    node_set_input(node, AXES, NULL);
    node_trim(node);
    return NULL;
}

static bool attribute_says(const Conversion *conversion, const char *name, const char *word)
{
    return same_string(node_string(conversion->node, name, ""), word);
}

static const char *pad_without_wrapping(const Conversion *conversion)
{
    return attribute_says(conversion, "mode", "wrap") ? "wraps around" : NULL;
}

static const char *resize_without_symmetry(const Conversion *conversion)
{
    bool is_new =
        attribute_says(conversion, "coordinate_transformation_mode", "half_pixel_symmetric");
    return is_new ? "uses half_pixel_symmetric" : NULL;
}

static const char *scatter_without_extremes(const Conversion *conversion)
{
    bool is_new = attribute_says(conversion, "reduction", "max") ||
                  attribute_says(conversion, "reduction", "min");
    return is_new ? "reduces by max or min" : NULL;
}

static const char *roi_align_without_shift(const Conversion *conversion)
{
    if (!attribute_says(conversion, "coordinate_transformation_mode", "output_half_pixel"))
        return "shifts its regions by half a pixel";
    node_remove_attribute(conversion->node, "coordinate_transformation_mode");
    return NULL;
}

static const char *grid_sample_old_mode(const Conversion *conversion)
{
    enum { IMAGE_RANK = 4 };
    if (conversion_fact(conversion, 0)->rank != IMAGE_RANK)
        return "may sample other than images";
    if (attribute_says(conversion, "mode", "linear"))
        node_set_string(conversion->node, "mode", "bilinear");
    else if (attribute_says(conversion, "mode", "cubic"))
        node_set_string(conversion->node, "mode", "bicubic");
    return NULL;
}

static const char *dft_axis_to_attribute(const Conversion *conversion)
{
    Node *node = conversion->node;
    IntOperand given = int_operand(conversion->facts, node, 2, NULL);
    size_t axis;
    if (!given.is_known ||
        !fact_axis(&axis, conversion_fact(conversion, 0), given.count ? given.items[0] : -2))
        return "has an axis that is not known";
    node_set_input(node, 2, NULL);
    node_trim(node);
    node_set_int(node, "axis", (int64_t)axis);
    return NULL;
}

static const char *conversion_with_one_scale(const Conversion *conversion)
{
    size_t count;
    if (!fact_static_count(&count, conversion_fact(conversion, 1)) || count != 1)
        return "has a scale for each channel";
    node_remove_attribute(conversion->node, "axis");
    return NULL;
}

static const char *power_in_one_type(const Conversion *conversion)
{
    ElementType base = conversion_fact(conversion, 0)->element;
    if (!element_is_float(base) || conversion_fact(conversion, 1)->element == base)
        return NULL;
    Builder builder = builder_before(conversion->node);
    Value *exponent = BUILD(&builder, "Cast", conversion->node->inputs[1]);
    node_set_int(producer_of(exponent), "to", base);
    node_set_input(conversion->node, 1, exponent);
    return NULL;
}

static const char *mod_of_integers(const Conversion *conversion)
{
    bool was_allowed = node_int(conversion->node, "fmod", 0) ||
                       element_is_integer(conversion_fact(conversion, 0)->element);
    return was_allowed ? NULL : "takes the sign of a float divisor, which older versions cannot";
}

static const char *gemm_of_matrices(const Conversion *conversion)
{
    return conversion_fact(conversion, 0)->rank == 2 ? NULL : "may read more than a matrix";
}

static const char *scatter_by_old_reductions(const Conversion *conversion)
{
    const char *reduction = node_string(conversion->node, "reduction", "none");
    return strstr("none add mul max min", reduction) ? NULL : "has a reduction that came later";
}

static const char *meaning_changed(const Conversion *conversion)
{
    (void)conversion;
    return "meant something else in older versions";
}

const LoweringStep older_forms[] = {
    {12, "Pow", power_in_one_type},
    {13, "DequantizeLinear", conversion_with_one_scale},
    {13, "Hardmax", softmax_over_last_axis},
    {13, "LogSoftmax", softmax_over_last_axis},
    {13, "QuantizeLinear", conversion_with_one_scale},
    {13, "ReduceSum", axes_to_attribute},
    {13, "Resize", resize_add_placeholders},
    {13, "Softmax", softmax_over_last_axis},
    {13, "Split", split_sizes_to_attribute},
    {13, "Squeeze", axes_to_attribute},
    {13, "Unsqueeze", axes_to_attribute},
    {14, "Reshape", reshape_drop_allowzero},
    {15, "Shape", shape_slice_afterwards},
    {16, "RoiAlign", roi_align_without_shift},
    {18, "Pad", pad_cover_all_axes},
    {18, "ReduceL1", axes_to_attribute},
    {18, "ReduceL2", axes_to_attribute},
    {18, "ReduceLogSum", axes_to_attribute},
    {18, "ReduceLogSumExp", axes_to_attribute},
    {18, "ReduceMax", axes_to_attribute},
    {18, "ReduceMean", axes_to_attribute},
    {18, "ReduceMin", axes_to_attribute},
    {18, "ReduceProd", axes_to_attribute},
    {18, "ReduceSumSquare", axes_to_attribute},
    {18, "ScatterElements", scatter_without_extremes},
    {18, "ScatterND", scatter_without_extremes},
    {18, "Split", split_state_sizes},
    {19, "AveragePool", average_leave_overhang_out},
    {19, "Pad", pad_without_wrapping},
    {19, "Resize", resize_without_symmetry},
    {20, "DFT", dft_axis_to_attribute},
    {20, "GridSample", grid_sample_old_mode},
    {28, "Mod", mod_of_integers},
    {29, "CausalConvWithState", meaning_changed},
    {29, "Gemm", gemm_of_matrices},
    {29, "HammingWindow", meaning_changed},
    {29, "LinearAttention", meaning_changed},
    {29, "ScatterElements", scatter_by_old_reductions},
    {29, "ScatterND", scatter_by_old_reductions},
    {0},
};

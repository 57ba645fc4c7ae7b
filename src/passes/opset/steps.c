/* The list of steps, and those that only move or rename an attribute. */
#include "passes/opset/steps.h"

#include "infer/operands.h"
#include "passes/repair/withdrawn.h"

const Fact *conversion_fact(const Conversion *conversion, size_t input)
{
    static const Fact unknown;
    const Value *value = node_input(conversion->node, input);
    return conversion->facts ? fact_of(conversion->facts, value) : &unknown;
}

Value *conversion_constant(const Conversion *conversion, const char *role, const Tensor *tensor)
{
    Builder builder = builder_before(conversion->node);
    if (conversion->facts || !tensor)
        return build_constant(&builder, role, tensor);
    Value *value = build_value(&builder, "Constant", NULL, 0);
    node_set_tensor(producer_of(value), "value", tensor);
    return value;
}

static void attribute_to_input(const Conversion *conversion, const char *name, size_t index,
                               const Tensor *tensor)
{
    node_set_input(conversion->node, index, conversion_constant(conversion, name, tensor));
    node_remove_attribute(conversion->node, name);
}

static void ints_to_input(const Conversion *conversion, const char *name, size_t index)
{
    Ints ints = node_ints(conversion->node, name);
    if (node_attribute(conversion->node, name))
        attribute_to_input(conversion, name, index,
                           tensor_of_ints(conversion_arena(conversion), ints.items, ints.count));
}

static void float_to_input(const Conversion *conversion, const char *name, size_t index,
                           ElementType element)
{
    float value = node_float(conversion->node, name, 0);
    if (node_attribute(conversion->node, name))
        attribute_to_input(conversion, name, index,
                           tensor_scalar(conversion_arena(conversion), element, value));
}

/* As an attribute, an empty list meant the same as none. */
static void list_to_second_input(const Conversion *conversion, const char *name)
{
    if (node_ints(conversion->node, name).count > 0)
        ints_to_input(conversion, name, 1);
    node_remove_attribute(conversion->node, name);
}

static void axes_to_input(const Conversion *conversion)
{
    list_to_second_input(conversion, "axes");
}

static void unsqueeze_axes_to_input(const Conversion *conversion)
{
    ints_to_input(conversion, "axes", 1);
}

static void split_sizes_to_input(const Conversion *conversion)
{
    list_to_second_input(conversion, "split");
}

/* ONNX Runtime up to 1.26 cannot split an empty axis by num_outputs. */
static Value *equal_parts(const Conversion *conversion)
{
    Node *node = conversion->node;
    Arena *arena = conversion_arena(conversion);
    Builder builder = builder_before(node);
    Value *axis = conversion_constant(conversion, "axis",
                                      tensor_of_ints(arena, INTS(node_int(node, "axis", 0))));
    Value *count = conversion_constant(conversion, "count",
                                       tensor_of_ints(arena, INTS((int64_t)node->output_count)));
    Value *size = BUILD(&builder, "Gather", BUILD(&builder, "Shape", node->inputs[0]), axis);
    return BUILD(&builder, "Expand", BUILD(&builder, "Div", size, count), count);
}

static void split_count_outputs(const Conversion *conversion)
{
    Node *node = conversion->node;
    if (node_input(node, 1) && fact_is_empty(conversion_fact(conversion, 1)) != ANSWER_YES)
        return;
    const Fact *input = conversion_fact(conversion, 0);
    size_t axis;
    if (fact_axis(&axis, input, node_int(node, "axis", 0)) && expr_least(input->dims[axis]) < 1) {
        node_set_input(node, 1, equal_parts(conversion));
        return;
    }
    node_remove_input(node, 1);
    node_set_int(node, "num_outputs", (int64_t)node->output_count);
}

static void slice_bounds_to_inputs(const Conversion *conversion)
{
    ints_to_input(conversion, "starts", 1);
    ints_to_input(conversion, "ends", 2);
    ints_to_input(conversion, "axes", 3);
}

static void top_k_to_input(const Conversion *conversion)
{
    int64_t k = node_int(conversion->node, "k", 0);
    attribute_to_input(conversion, "k", 1, tensor_of_ints(conversion_arena(conversion), &k, 1));
}

static const char *unknown_element(const Conversion *conversion)
{
    bool is_known = element_is_numeric(conversion_fact(conversion, 0)->element);
    return is_known ? NULL : "has an input whose type is not known";
}

static void clip_bounds_to_inputs(const Conversion *conversion)
{
    ElementType element = conversion_fact(conversion, 0)->element;
    float_to_input(conversion, "min", 1, element);
    float_to_input(conversion, "max", 2, element);
}

static bool pads_with_zero(const Conversion *conversion)
{
    return node_float(conversion->node, "value", 0) == 0;
}

static const char *pad_unknown_element(const Conversion *conversion)
{
    return pads_with_zero(conversion) ? NULL : unknown_element(conversion);
}

static void pad_amounts_to_inputs(const Conversion *conversion)
{
    ints_to_input(conversion, "pads", 1);
    if (pads_with_zero(conversion))
        node_remove_attribute(conversion->node, "value");
    float_to_input(conversion, "value", 2, conversion_fact(conversion, 0)->element);
}

static void scatter_rename(const Conversion *conversion)
{
    node_set_operator(conversion->node, "", "ScatterElements");
}

static const char *dropout_mask_is_read(const Conversion *conversion)
{
    const Value *mask = node_output(conversion->node, 1);
    return mask && value_is_read(mask) ? "gives out its mask, whose meaning changes" : NULL;
}

static void dropout_drop_mask(const Conversion *conversion)
{
    Value *mask = node_output(conversion->node, 1);
    if (!mask)
        return;
    node_set_output(conversion->node, 1, NULL);
    node_trim(conversion->node);
    value_remove(mask);
}

static void dropout_ratio_to_input(const Conversion *conversion)
{
    float_to_input(conversion, "ratio", 1, ELEMENT_FLOAT);
}

static const char *erf_of_integers(const Conversion *conversion)
{
    bool is_integer = element_is_integer(conversion_fact(conversion, 0)->element);
    return is_integer ? "reads integers, which it no longer takes" : NULL;
}

static const char *scan_over_batches(const Conversion *conversion)
{
    (void)conversion;
    return "scans a batch of sequences, which later versions cannot";
}

static void roi_align_keep_origin(const Conversion *conversion)
{
    node_set_string(conversion->node, "coordinate_transformation_mode", "output_half_pixel");
}

static void grid_sample_rename_mode(const Conversion *conversion)
{
    const char *mode = node_string(conversion->node, "mode", "");
    if (same_string(mode, "bilinear"))
        node_set_string(conversion->node, "mode", "linear");
    else if (same_string(mode, "bicubic"))
        node_set_string(conversion->node, "mode", "cubic");
}

static void dft_axis_to_input(const Conversion *conversion)
{
    double axis = (double)node_int(conversion->node, "axis", 1);
    attribute_to_input(conversion, "axis", 2,
                       tensor_scalar(conversion_arena(conversion), ELEMENT_INT64, axis));
}

static const char *window_of_old_coefficients(const Conversion *conversion)
{
    (void)conversion;
    return "has coefficients that later versions changed";
}

const Step opset_steps[] = {
    {9, "BatchNormalization", batch_norm_drop_spatial, batch_norm_per_element},
    {9, "MeanVarianceNormalization", mean_variance_list_axes, mean_variance_only_centres},
    {9, "Scan", NULL, scan_over_batches},
    {9, "Upsample", upsample_scales_to_input, NULL},
    {10, "Affine", experiment_to_successor, experiment_without_successor},
    {10, "Crop", experiment_to_successor, experiment_without_successor},
    {10, "Dropout", dropout_drop_mask, dropout_mask_is_read},
    {10, "DynamicSlice", experiment_to_successor, experiment_without_successor},
    {10, "ImageScaler", experiment_to_successor, experiment_without_successor},
    {10, "ParametricSoftplus", experiment_to_successor, experiment_without_successor},
    {10, "Scale", experiment_to_successor, experiment_without_successor},
    {10, "ScaledTanh", experiment_to_successor, experiment_without_successor},
    {10, "Slice", slice_bounds_to_inputs, NULL},
    {10, "TopK", top_k_to_input, NULL},
    {10, "Upsample", upsample_to_resize, NULL},
    {11, "Clip", clip_bounds_to_inputs, unknown_element},
    {11, "Pad", pad_amounts_to_inputs, pad_unknown_element},
    {11, "Resize", resize_state_defaults, NULL},
    {11, "Scatter", scatter_rename, NULL},
    {12, "Dropout", dropout_ratio_to_input, dropout_mask_is_read},
    {13, "Erf", NULL, erf_of_integers},
    {13, "Hardmax", softmax_along_one_axis, NULL},
    {13, "LogSoftmax", softmax_along_one_axis, NULL},
    {13, "ReduceSum", axes_to_input, NULL},
    {13, "Resize", resize_drop_placeholders, resize_lost_mode},
    {13, "Softmax", softmax_along_one_axis, NULL},
    {13, "Split", split_sizes_to_input, NULL},
    {13, "Squeeze", axes_to_input, NULL},
    {13, "Unsqueeze", unsqueeze_axes_to_input, NULL},
    {14, "BatchNormalization", batch_norm_drop_statistics, batch_norm_training},
    {16, "RoiAlign", roi_align_keep_origin, NULL},
    {18, "ReduceL1", axes_to_input, NULL},
    {18, "ReduceL2", axes_to_input, NULL},
    {18, "ReduceLogSum", axes_to_input, NULL},
    {18, "ReduceLogSumExp", axes_to_input, NULL},
    {18, "ReduceMax", axes_to_input, NULL},
    {18, "ReduceMean", axes_to_input, NULL},
    {18, "ReduceMin", axes_to_input, NULL},
    {18, "ReduceProd", axes_to_input, NULL},
    {18, "ReduceSumSquare", axes_to_input, NULL},
    {18, "Split", split_count_outputs, NULL},
    {19, "AveragePool", average_pads_to_node, average_border_changes},
    {20, "DFT", dft_axis_to_input, NULL},
    {20, "GridSample", grid_sample_rename_mode, NULL},
    {21, "GroupNormalization", group_norm_per_channel, group_norm_open_channels},
    {29, "HammingWindow", NULL, window_of_old_coefficients},
    {0},
};

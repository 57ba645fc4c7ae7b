#include "tests/ops/trial.h"

static List add_image(Trial *trial, const char *type, int64_t channels, size_t spatial)
{
    List shape = list_join(LIST(pick(trial, 1, 2), channels), pick_list(trial, spatial, 5, 11));
    add_data(trial, type, shape);
    return shape;
}

/* Returns the kernel's shape. */
static List add_window(Trial *trial, size_t spatial, bool dilates)
{
    List kernel = pick_list(trial, spatial, 2, 3);
    const char *padding = choose(trial, "NOTSET NOTSET NOTSET VALID SAME_UPPER SAME_LOWER");
    add_list_attribute(trial, "kernel_shape", kernel);
    add_list_attribute(trial, "strides", pick_list(trial, spatial, 1, 2));
    add_attribute(trial, "auto_pad=\"%s\"", padding);
    if (same_string(padding, "NOTSET"))
        add_list_attribute(trial, "pads", pick_list(trial, 2 * spatial, 0, 1));
    if (same_string(padding, "NOTSET") && dilates)
        add_list_attribute(trial, "dilations", pick_list(trial, spatial, 1, 2));
    return kernel;
}

static void write_conv(Trial *trial)
{
    size_t spatial = (size_t)pick(trial, 1, 3);
    int64_t groups = pick(trial, 1, 2), inputs = pick(trial, 1, 2), outputs = pick(trial, 1, 3);
    bool transposes = flip(trial);
    add_image(trial, "float32", groups * inputs, spatial);
    List channels = transposes ? LIST(groups * inputs, outputs) : LIST(groups * outputs, inputs);
    add_weight(trial, list_join(channels, add_window(trial, spatial, true)));
    add_attribute(trial, "group=%" PRId64, groups);
    add_node(trial, transposes ? "ConvTranspose" : "Conv", 1);
}

static void write_pool(Trial *trial)
{
    size_t spatial = (size_t)pick(trial, 1, 3);
    bool is_max = flip(trial);
    add_image(trial, "float32", 2, spatial);
    add_window(trial, spatial, trial->opset >= (is_max ? 10 : 19));
    /* ONNX and ONNX Runtime disagree on rounding up without padding. */
    if (trial->opset >= 10 && !strstr(text_string(&trial->attributes), "VALID"))
        add_attribute(trial, "ceil_mode=%d", flip(trial));
    add_node(trial, is_max ? "MaxPool" : "AveragePool", is_max ? 2 : 1);
}

static void write_global_pool(Trial *trial)
{
    add_image(trial, "float32", pick(trial, 1, 4), (size_t)pick(trial, 1, 3));
    add_node(trial, choose(trial, "GlobalAveragePool GlobalMaxPool GlobalLpPool"), 1);
}

static void write_unpool(Trial *trial)
{
    List pooled = add_image(trial, "float32", 2, 2);
    add_constant(trial, "int64", pooled, LIST(0));
    add_list_attribute(trial, "kernel_shape", pick_list(trial, 2, 2, 3));
    add_list_attribute(trial, "strides", pick_list(trial, 2, 1, 3));
    add_list_attribute(trial, "pads", pick_list(trial, 4, 0, 1));
    add_node(trial, "MaxUnpool", 1);
}

static void add_scales(Trial *trial)
{
    const char *choices = trial->opset < 10 ? "1.0 1.5 2.0 3.0" : "0.25 0.5 0.75 1.0 1.5 2.0";
    const char *height = choose(trial, choices), *width = choose(trial, choices);
    if (trial->opset < 9) {
        add_attribute(trial, "scales=[1.0,1.0,%s,%s]", height, width);
        return;
    }
    text_printf(&trial->source, "const scales float32[4] 1 1 %s %s\n", height, width);
    add_name(trial, "scales");
}

static void add_placeholder(Trial *trial)
{
    if (trial->opset >= 13)
        add_name(trial, "_");
    else if (trial->opset >= 11)
        add_constant(trial, "float32", LIST(0), (List){0});
}

static void write_resize(Trial *trial)
{
    List shape = add_image(trial, "float32", 2, 2);
    add_placeholder(trial);
    if (trial->opset >= 11 && flip(trial)) {
        add_placeholder(trial);
        add_ints(trial, list_join(LIST(shape.items[0], 2), pick_list(trial, 2, 1, 14)));
    } else {
        add_scales(trial);
    }
    add_attribute(trial, "mode=\"%s\"", choose(trial, "nearest nearest linear"));
    add_node(trial, trial->opset < 10 ? "Upsample" : "Resize", 1);
}

static void write_blocks(Trial *trial)
{
    int64_t block = pick(trial, 1, 3);
    add_image(trial, "float32", block * block * pick(trial, 1, 2), 2);
    add_attribute(trial, "blocksize=%" PRId64, block);
    add_name(trial, add_node(trial, "DepthToSpace", 1));
    add_attribute(trial, "blocksize=%" PRId64, block);
    add_node(trial, "SpaceToDepth", 1);
}

static void write_regions(Trial *trial)
{
    int64_t regions = pick(trial, 1, 4);
    add_image(trial, "float32", pick(trial, 1, 3), 2);
    if (flip(trial)) {
        add_constant(trial, "float32", LIST(regions, 5), LIST(0));
        add_list_attribute(trial, "pooled_shape", pick_shape(trial, 2, 2));
        add_node(trial, "MaxRoiPool", 1);
        return;
    }
    add_constant(trial, "float32", LIST(regions, 4), pick_list(trial, 4 * (size_t)regions, 1, 4));
    add_constant(trial, "int64", LIST(regions), LIST(0));
    add_attribute(trial, "output_height=%" PRId64 " sampling_ratio=2", pick(trial, 1, 3));
    add_node(trial, "RoiAlign", 1);
}

static void write_grid_sample(Trial *trial)
{
    List shape = add_image(trial, "float32", 2, 2);
    add_data(trial, "float32", LIST(shape.items[0], pick(trial, 1, 4), 3, 2));
    const char *modes = trial->opset < 20 ? "bilinear bicubic nearest" : "linear cubic nearest";
    add_attribute(trial, "mode=\"%s\"", choose(trial, modes));
    add_node(trial, "GridSample", 1);
}

static void write_affine_grid(Trial *trial)
{
    int64_t spatial = pick(trial, 2, 3);
    List size = pick_list(trial, 2 + (size_t)spatial, 2, 4);
    add_data(trial, "float32", LIST(size.items[0], spatial, spatial + 1));
    add_ints(trial, size);
    add_node(trial, "AffineGrid", 1);
}

static void write_col2im(Trial *trial)
{
    List image = pick_list(trial, 2, 3, 6), block = pick_list(trial, 2, 1, 3);
    int64_t places = (image.items[0] - block.items[0] + 1) * (image.items[1] - block.items[1] + 1);
    add_data(trial, "float32", LIST(2, pick(trial, 1, 3) * list_product(block), places));
    add_ints(trial, image);
    add_ints(trial, block);
    add_node(trial, "Col2Im", 1);
}

static void write_center_crop_pad(Trial *trial)
{
    List axes = pick_axes(trial, (size_t)pick(trial, 1, 3), 3);
    add_data(trial, "float32", pick_shape(trial, 3, 3));
    add_ints(trial, pick_list(trial, axes.count, 1, 7));
    if (axes.count < 3)
        add_list_attribute(trial, "axes", spell_axes(trial, axes, 3));
    add_node(trial, "CenterCropPad", 1);
}

static void write_suppression(Trial *trial)
{
    List scores = pick_shape(trial, 3, 3);
    add_data(trial, "float32", LIST(scores.items[0], scores.items[2], 4));
    add_data(trial, "float32", scores);
    add_ints(trial, LIST(pick(trial, 0, 6)));
    add_scalar(trial, "float32", 0.5);
    add_node(trial, "NonMaxSuppression", 1);
    trial->is_open = true;
}

static void add_scale_and_zero(Trial *trial)
{
    add_scalar(trial, "float32", 0.5);
    add_scalar(trial, "uint8", 3);
}

static void write_integer_conv(Trial *trial)
{
    bool is_scaled = flip(trial);
    add_image(trial, "uint8", 2, 2);
    if (is_scaled)
        add_scale_and_zero(trial);
    List kernel = add_window(trial, 2, true);
    add_constant(trial, "uint8", list_join(LIST(pick(trial, 1, 4), 2), kernel), LIST(1));
    for (int i = 0; is_scaled && i < 2; i++)
        add_scale_and_zero(trial);
    add_node(trial, is_scaled ? "QLinearConv" : "ConvInteger", 1);
}

static void write_integer_pool(Trial *trial)
{
    bool is_global = flip(trial);
    add_image(trial, "uint8", 6, 2);
    add_scale_and_zero(trial);
    add_scale_and_zero(trial);
    if (!is_global)
        add_window(trial, 2, false);
    add_attribute(trial, "channels_last=%d", flip(trial));
    add_node(trial,
             is_global ? "com.microsoft.QLinearGlobalAveragePool"
                       : "com.microsoft.QLinearAveragePool",
             1);
}

static const Family families[] = {
    {write_conv, 7},
    {write_pool, 8},
    {write_global_pool, 7},
    {write_unpool, 9},
    {write_resize, 7},
    {write_blocks, 7},
    {write_regions, 10},
    {write_grid_sample, 16},
    {write_affine_grid, 20},
    {write_col2im, 18},
    {write_center_crop_pad, 18},
    {write_suppression, 11},
    {write_integer_conv, 10},
    {write_integer_pool, 13},
};

START_TEST(agrees_with_the_runtime)
{
    run_trials(&families[_i]);
}
END_TEST

TEST_CASE(vision)
{
    tcase_add_loop_test(tcase, agrees_with_the_runtime, 0, COUNT_OF(families));
}

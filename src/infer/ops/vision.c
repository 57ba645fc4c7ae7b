/* Operators that crop, sample or rearrange images. */
#include "infer/ops/rules.h"

enum { BATCH, CHANNELS, HEIGHT, WIDTH, IMAGE_RANK, FIRST_SPATIAL = HEIGHT };

static void output_like_data(Inference *in, const Shape *shape)
{
    infer_output(in, 0, infer_element(in, 0), shape);
}

/* The size that an item of a list gives, or a fresh one. */
static const Expr *listed_size(Inference *in, ExprList list, size_t index)
{
    return infer_as_size(in, index < list.count ? list.items[index] : NULL);
}

/* NULL after a conflict. */
static const Expr *block_size(Inference *in)
{
    int64_t size = node_int(in->node, "blocksize", 0);
    if (size > 0)
        return infer_number(in, size);
    infer_conflict(in, "needs a positive block size");
    return NULL;
}

void infer_depth_to_space(Inference *in)
{
    Shape shape = infer_ranked(in, 0, IMAGE_RANK);
    const Expr *block = block_size(in);
    if (block && shape.has_rank) {
        const Expr *area = expr_multiply(block, block);
        shape.dims[CHANNELS] = infer_exact_share(in, shape.dims[CHANNELS], area);
        shape.dims[HEIGHT] = expr_multiply(shape.dims[HEIGHT], block);
        shape.dims[WIDTH] = expr_multiply(shape.dims[WIDTH], block);
    }
    output_like_data(in, &shape);
}

void infer_space_to_depth(Inference *in)
{
    Shape shape = infer_ranked(in, 0, IMAGE_RANK);
    const Expr *block = block_size(in);
    if (block && shape.has_rank) {
        shape.dims[CHANNELS] = expr_multiply(shape.dims[CHANNELS], expr_multiply(block, block));
        shape.dims[HEIGHT] = infer_exact_share(in, shape.dims[HEIGHT], block);
        shape.dims[WIDTH] = infer_exact_share(in, shape.dims[WIDTH], block);
    }
    output_like_data(in, &shape);
}

/* One patch for each row of input 1. */
static void output_patches(Inference *in, const Expr *height, const Expr *width)
{
    Shape shape = SHAPE(infer_dim(in, 1, 0), infer_dim(in, 0, CHANNELS), infer_as_size(in, height),
                        infer_as_size(in, width));
    output_like_data(in, &shape);
}

void infer_roi_align(Inference *in)
{
    output_patches(in, infer_number(in, node_int(in->node, "output_height", 1)),
                   infer_number(in, node_int(in->node, "output_width", 1)));
}

void infer_max_roi_pool(Inference *in)
{
    ExprList sizes = infer_list(in, NO_INPUT, "pooled_shape");
    output_patches(in, listed_size(in, sizes, 0), listed_size(in, sizes, 1));
}

void infer_crop_and_resize(Inference *in)
{
    ExprList sizes = infer_list(in, 3, NULL);
    output_patches(in, listed_size(in, sizes, 0), listed_size(in, sizes, 1));
}

static Shape unpooled_shape(Inference *in)
{
    Ints kernel = node_ints(in->node, "kernel_shape");
    Ints strides = node_ints(in->node, "strides"), pads = node_ints(in->node, "pads");
    Shape shape = infer_shape(in, 0);
    if (shape.rank != FIRST_SPATIAL + kernel.count)
        return (Shape){0};
    for (size_t i = 0; i < kernel.count; i++) {
        const Expr *steps = expr_plus(shape.dims[FIRST_SPATIAL + i], -1);
        int64_t stride = i < strides.count ? strides.items[i] : 1;
        const Expr *size = expr_plus(expr_times(steps, stride), kernel.items[i]);
        for (size_t pad = i; pad < pads.count; pad += kernel.count)
            size = expr_subtract(size, infer_number(in, pads.items[pad]));
        shape.dims[FIRST_SPATIAL + i] = expr_no_less(size, 0);
    }
    return shape;
}

void infer_max_unpool(Inference *in)
{
    Shape shape = infer_has_input(in, 2) ? infer_listed_shape(in, 2, NULL) : unpooled_shape(in);
    output_like_data(in, &shape);
}

void infer_grid_sample(Inference *in)
{
    Shape data = infer_shape(in, 0), grid = infer_shape(in, 1), shape = {0};
    if (!grid.has_rank && data.has_rank)
        grid = infer_unknown_shape(in, data.rank);
    if (grid.rank > FIRST_SPATIAL) {
        shape = SHAPE(infer_same_dims(in, 0, BATCH, 1, BATCH), infer_dim(in, 0, CHANNELS));
        shape_extend(&shape, &grid, 1, grid.rank - 1);
    }
    output_like_data(in, &shape);
}

void infer_affine_grid(Inference *in)
{
    Shape shape = infer_listed_shape(in, 1, NULL);
    shape_remove(&shape, CHANNELS);
    shape_append(&shape, infer_number(in, (int64_t)shape.rank - 1));
    output_like_data(in, &shape);
}

void infer_col2im(Inference *in)
{
    Shape image = infer_listed_shape(in, 1, NULL), block = infer_listed_shape(in, 2, NULL);
    const Expr *area = infer_product(in, &block, 0, block.rank);
    const Expr *channels = infer_as_size(in, expr_divide(infer_dim(in, 0, CHANNELS), area));
    shape_insert(&image, BATCH, infer_dim(in, 0, BATCH));
    shape_insert(&image, CHANNELS, channels);
    output_like_data(in, &image);
}

void infer_center_crop_pad(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    ExprList sizes = infer_list(in, 1, NULL);
    Ints axes = node_ints(in->node, "axes");
    size_t count = axes.count > 0 ? axes.count : shape.rank;
    uint64_t seen = 0;
    for (size_t i = 0; shape.has_rank && i < count; i++) {
        size_t axis = i;
        if (axes.count == 0 || infer_distinct_axis(&axis, &seen, in, axes.items[i], shape.rank))
            shape.dims[axis] = listed_size(in, sizes, i);
    }
    output_like_data(in, &shape);
}

void infer_image_decoder(Inference *in)
{
    bool is_gray = same_string(node_string(in->node, "pixel_format", "RGB"), "Grayscale");
    Shape shape = SHAPE(infer_data_size(in, 0, NULL), infer_data_size(in, 0, NULL),
                        infer_number(in, is_gray ? 1 : 3));
    infer_output(in, 0, ELEMENT_UINT8, &shape);
}

/* Convolutions and pools: a window that slides over the spatial axes. */
#include "infer/common/rules.h"
#include "infer/engine/engine.h"

/* The batch and the channels come first. */
enum { FIRST_SPATIAL = 2 };

typedef enum { PAD_LISTED, PAD_SAME, PAD_VALID } Padding;

/* Along one axis. */
typedef struct {
    Padding padding;
    const Expr *extent; /* of the kernel, with its dilation */
    int64_t stride, dilation, before, after;
} Window;

static Padding padding_of(const Node *node)
{
    const char *mode = node_string(node, "auto_pad", "NOTSET");
    if (same_string(mode, "SAME_UPPER") || same_string(mode, "SAME_LOWER"))
        return PAD_SAME;
    return same_string(mode, "VALID") ? PAD_VALID : PAD_LISTED;
}

static bool read_item(int64_t *value, Inference *in, const char *name, size_t index, size_t count,
                      int64_t least)
{
    Ints list = node_ints(in->node, name);
    if (list.count == 0)
        return true;
    if (list.count != count) {
        infer_conflict(in, "lists %zu %s where it needs %zu", list.count, name, count);
        return false;
    }
    *value = list.items[index];
    if (*value < least || *value > INT32_MAX) {
        infer_conflict(in, "has %s that are out of range", name);
        return false;
    }
    return true;
}

/* `kernel` is the weight's size along the axis, or NULL. */
static bool read_window(Window *window, Inference *in, size_t axis, size_t axes, const Expr *kernel)
{
    *window = (Window){.padding = padding_of(in->node), .stride = 1, .dilation = 1};
    int64_t listed = 0;
    if (!read_item(&window->stride, in, "strides", axis, axes, 1) ||
        !read_item(&window->dilation, in, "dilations", axis, axes, 1) ||
        !read_item(&listed, in, "kernel_shape", axis, axes, 1))
        return false;
    if (window->padding == PAD_LISTED &&
        (!read_item(&window->before, in, "pads", axis, 2 * axes, INT32_MIN) ||
         !read_item(&window->after, in, "pads", axes + axis, 2 * axes, INT32_MIN)))
        return false;
    if (listed > 0)
        kernel =
            kernel ? infer_same(in, infer_number(in, listed), kernel) : infer_number(in, listed);
    if (kernel)
        window->extent = expr_plus(expr_times(expr_plus(kernel, -1), window->dilation), 1);
    return kernel != NULL;
}

static const Expr *room_to_slide(const Window *window, const Expr *size)
{
    return expr_subtract(expr_plus(size, window->before + window->after), window->extent);
}

static const Expr *positions(const Window *window, const Expr *size)
{
    if (window->padding == PAD_SAME)
        return expr_over_up(size, window->stride);
    return expr_plus(expr_over(room_to_slide(window, size), window->stride), 1);
}

static const Expr *convolved_size(Inference *in, const Window *window, const Expr *size)
{
    const Expr *count = positions(window, size);
    if (window->padding == PAD_SAME)
        return count;
    if (expr_greatest(count) < 1) {
        /* Just short of fitting, runtimes round differently: some fail and some do not. */
        if (expr_greatest(room_to_slide(window, size)) > -window->stride)
            return infer_unknown(in);
        infer_conflict(in, "has a window of %s, which does not fit in a size of %s",
                       expr_string(in->arena, window->extent), expr_string(in->arena, size));
    }
    infer_at_least(in, count, 1);
    return count;
}

static const Expr *pooled_size(Inference *in, const Window *window, const Expr *size)
{
    const Expr *count = positions(window, size), *room = room_to_slide(window, size);
    /* In each case that gives up here, ONNX Runtime departs from the specification. */
    if (window->padding == PAD_SAME)
        return window->dilation == 1 ? count : symbol_derived(size, size, 0);
    if (node_int(in->node, "ceil_mode", 0)) {
        /* A last window that would start in the padding is dropped. */
        const Expr *rounded_up = expr_plus(expr_over_up(room, window->stride), 1);
        const Expr *starts = expr_over_up(expr_plus(size, window->before), window->stride);
        const Expr *kept = expr_max(expr_min(rounded_up, starts), expr_plus(rounded_up, -1));
        if (window->padding == PAD_VALID && kept != count)
            return symbol_derived(size, size, 0);
        count = kept;
    }
    if (expr_greatest(count) < 1)
        return infer_unknown(in);
    if (expr_is_determined(count) && expr_least(size) > 0) {
        infer_at_least(in, count, 1);
        return count;
    }
    return window->stride == 1 || expr_least(room) >= 0 ? count : symbol_derived(size, size, 0);
}

static const Expr *transposed_size(Inference *in, const Window *window, const Expr *size,
                                   size_t axis, size_t axes)
{
    Ints listed = node_ints(in->node, "output_shape");
    int64_t extra = 0;
    if (listed.count > 0 && listed.count >= axes)
        return infer_number(in, listed.items[listed.count - axes + axis]);
    if (!read_item(&extra, in, "output_padding", axis, axes, 0))
        return NULL;
    const Expr *reach = expr_plus(window->extent, extra);
    if (window->padding == PAD_SAME) {
        /* ONNX Runtime does not pad a result that comes out shorter than this. */
        bool is_long_enough = expr_least(reach) >= window->stride;
        return is_long_enough ? expr_times(size, window->stride) : symbol_derived(size, size, 0);
    }
    const Expr *span = expr_add(expr_times(expr_plus(size, -1), window->stride), reach);
    return expr_plus(span, -window->before - window->after);
}

/* The rank of the data, from whichever tells it; 0 if none does. */
static size_t window_rank(Inference *in, size_t data, size_t weight)
{
    const Fact *kernel = infer_input(in, weight), *image = infer_input(in, data);
    size_t listed = node_ints(in->node, "kernel_shape").count;
    if (!kernel->has_rank && !image->has_rank)
        return listed > 0 && listed <= MAX_RANK - FIRST_SPATIAL ? listed + FIRST_SPATIAL : 0;
    size_t rank = kernel->has_rank ? kernel->rank : image->rank;
    if (rank > FIRST_SPATIAL)
        return rank;
    infer_conflict(in, "needs operands of rank 3 or more, not %zu", rank);
    return 0;
}

static Shape convolved(Inference *in, size_t data, size_t weight, bool is_transposed)
{
    size_t rank = window_rank(in, data, weight);
    if (rank == 0)
        return (Shape){0};
    Shape shape = infer_ranked(in, data, rank), kernel = infer_ranked(in, weight, rank);
    int64_t groups = node_int(in->node, "group", 1);
    if (!shape.has_rank || !kernel.has_rank)
        return (Shape){0};
    bool channels_last = node_int(in->node, "channels_last", 0);
    if (channels_last) {
        shape_insert(&shape, 1, shape.dims[rank - 1]);
        shape_remove(&shape, rank);
    }
    if (channels_last || (groups != 1 && !is_transposed))
        infer_same(in, shape.dims[1], expr_times(kernel.dims[1], groups));
    else
        infer_same_dims(in, data, 1, weight, is_transposed ? 0 : 1);
    shape_set(&shape, 1, is_transposed ? expr_times(kernel.dims[1], groups) : kernel.dims[0]);
    size_t axes = rank - FIRST_SPATIAL;
    for (size_t axis = FIRST_SPATIAL; axis < shape.rank; axis++) {
        Window window;
        if (!read_window(&window, in, axis - FIRST_SPATIAL, axes, kernel.dims[axis]))
            return (Shape){0};
        shape_set(&shape, axis,
                  is_transposed
                      ? transposed_size(in, &window, shape.dims[axis], axis - FIRST_SPATIAL, axes)
                      : convolved_size(in, &window, shape.dims[axis]));
    }
    if (channels_last && shape.has_rank) {
        shape_append(&shape, shape.dims[1]);
        shape_remove(&shape, 1);
    }
    return shape;
}

Shape infer_conv_shape(Inference *in, size_t data, size_t weight)
{
    return convolved(in, data, weight, false);
}

static void output_convolved(Inference *in, bool is_transposed)
{
    Shape shape = convolved(in, 0, 1, is_transposed);
    const Fact *bias = infer_input(in, 2);
    if (shape.has_rank && bias->rank == 1 && !in->node->domain[0])
        infer_same(in, shape.dims[1], bias->dims[0]);
    infer_output(in, 0, infer_element(in, 0) ? infer_element(in, 0) : infer_element(in, 1), &shape);
}

void infer_conv(Inference *in)
{
    output_convolved(in, false);
}

void infer_conv_transpose(Inference *in)
{
    output_convolved(in, true);
}

Shape infer_pool_shape(Inference *in, const Shape *data)
{
    size_t axes = node_ints(in->node, "kernel_shape").count;
    if (axes == 0)
        return (Shape){0};
    Shape shape = data->has_rank ? *data : infer_unknown_shape(in, axes + FIRST_SPATIAL);
    if (shape.has_rank && shape.rank != axes + FIRST_SPATIAL) {
        infer_conflict(in, "needs an input of rank %zu, not %zu", axes + FIRST_SPATIAL, shape.rank);
        return (Shape){0};
    }
    for (size_t axis = FIRST_SPATIAL; axis < shape.rank; axis++) {
        Window window;
        if (!read_window(&window, in, axis - FIRST_SPATIAL, axes, NULL))
            return (Shape){0};
        shape.dims[axis] = pooled_size(in, &window, shape.dims[axis]);
    }
    return shape;
}

void infer_pool(Inference *in)
{
    Shape data = infer_shape(in, 0), shape = infer_pool_shape(in, &data);
    infer_output(in, 0, infer_element(in, 0), &shape);
    infer_output(in, 1, ELEMENT_INT64, &shape);
}

void infer_global_pool(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    for (size_t axis = FIRST_SPATIAL; axis < shape.rank; axis++)
        shape.dims[axis] = infer_number(in, 1);
    infer_output(in, 0, infer_element(in, 0), &shape);
}

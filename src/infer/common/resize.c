/* Resize and Upsample. Sizes are scaled in float32, as ONNX Runtime scales them. */
#include <math.h>

#include "infer/common/rules.h"
#include "infer/engine/contents.h"
#include "infer/symbols.h"

enum { OPSET_WITH_SIZES = 11, RESIZE_SIZES = 3 };

/* Beyond this a scale's own digits leave a size too few of float32's for an exact product. */
enum { MOST_SCALE_NUMERATOR = 256 };

#define LARGEST_SIZE 0x1p62F

typedef struct {
    size_t count;
    size_t items[MAX_RANK];
} Axes;

static bool resized_axes(Axes *axes, Inference *in, size_t rank)
{
    IntList given = infer_ints(in, NO_INPUT, "axes");
    axes->count = given.count > 0 ? given.count : rank;
    if (axes->count > rank) {
        infer_conflict(in, "lists %zu axes for a shape of rank %zu", axes->count, rank);
        return false;
    }
    uint64_t seen = 0;
    for (size_t i = 0; i < axes->count; i++) {
        int64_t axis = given.count > 0 ? given.items[i] : (int64_t)i;
        if (!infer_distinct_axis(&axes->items[i], &seen, in, axis, rank))
            return false;
    }
    return true;
}

static const Expr *size_from_float(Inference *in, float size)
{
    return size >= 0 && size < LARGEST_SIZE ? infer_number(in, (int64_t)size) : infer_unknown(in);
}

static const Expr *scaled_size(Inference *in, const Expr *size, float scale)
{
    int64_t number;
    Ratio ratio;
    if (scale == 1)
        return size;
    if (expr_number(&number, size))
        return size_from_float(in, scale * (float)number);
    if (scale > 0 && ratio_from_real(&ratio, in, scale) &&
        expr_least(ratio.numerator) <= MOST_SCALE_NUMERATOR)
        return expr_over(expr_multiply(size, ratio.numerator), ratio.denominator);
    return symbol_derived(size, size, scale >= 1 ? MAX(expr_least(size), 0) : 0);
}

static const Tensor *scales_of(Inference *in, size_t input)
{
    const Attribute *listed = node_attribute(in->node, "scales");
    if (listed && listed->kind == ATTRIBUTE_FLOATS && !listed->reference)
        return tensor_of_floats(in->arena, listed->reals, listed->count);
    return infer_constant(in, input);
}

static void apply_scales(Inference *in, Shape *shape, const Axes *axes, size_t input)
{
    const Tensor *scales = scales_of(in, input);
    if (scales && scales->count != axes->count) {
        infer_conflict(in, "lists %zu scales for %zu axes", scales->count, axes->count);
        return;
    }
    Contents computed;
    bool is_computed =
        !scales && infer_contents(&computed, in, input) && computed.count == axes->count;
    for (size_t i = 0; i < axes->count; i++) {
        const Expr **size = &shape->dims[axes->items[i]];
        int64_t numerator;
        if (scales)
            *size = scaled_size(in, *size, (float)tensor_real(scales, i));
        else if (is_computed && expr_number(&numerator, computed.items[i].numerator))
            *size = scaled_size(in, *size, (float)numerator / (float)computed.items[i].denominator);
        else
            *size = infer_size_from(in, input, NULL);
    }
}

/* One scale for all the axes: the smallest or the largest of those that the sizes ask for. */
static void keep_aspect(Inference *in, Shape *shape, const Axes *axes, const Shape *sizes,
                        bool not_larger)
{
    float scale = not_larger ? INFINITY : 0;
    bool is_known = true;
    for (size_t i = 0; i < axes->count && is_known; i++) {
        int64_t before, after;
        is_known = expr_number(&before, shape->dims[axes->items[i]]) && before > 0 &&
                   expr_number(&after, sizes->dims[i]);
        if (is_known)
            scale = (not_larger ? fminf : fmaxf)(scale, (float)after / (float)before);
    }
    for (size_t i = 0; i < axes->count; i++) {
        const Expr **size = &shape->dims[axes->items[i]];
        *size = is_known ? size_from_float(in, roundf(scale * (float)expr_least(*size)))
                         : symbol_derived(*size, sizes->dims[i], 0);
    }
}

static void apply_sizes(Inference *in, Shape *shape, const Axes *axes, const Shape *sizes)
{
    const char *policy = node_string(in->node, "keep_aspect_ratio_policy", "stretch");
    if (sizes->rank != axes->count) {
        infer_conflict(in, "lists %zu sizes for %zu axes", sizes->rank, axes->count);
    } else if (!same_string(policy, "stretch")) {
        keep_aspect(in, shape, axes, sizes, same_string(policy, "not_larger"));
    } else {
        for (size_t i = 0; i < axes->count; i++)
            shape->dims[axes->items[i]] = sizes->dims[i];
    }
}

void infer_resize(Inference *in)
{
    bool has_sizes = node_is(in->node, "Resize") && in->opset >= OPSET_WITH_SIZES;
    size_t scales = has_sizes ? 2 : 1;
    Shape shape = infer_shape(in, 0), sizes = infer_listed_shape(in, RESIZE_SIZES, NULL);
    if (!shape.has_rank && !node_attribute(in->node, "axes")) {
        size_t rank = sizes.rank;
        if (rank > 0 || (fact_static_count(&rank, infer_input(in, scales)) && rank > 0))
            shape = infer_unknown_shape(in, rank);
    }
    Axes axes;
    if (shape.has_rank && resized_axes(&axes, in, shape.rank)) {
        bool has_scales =
            infer_has_input(in, scales) && fact_is_empty(infer_input(in, scales)) != ANSWER_YES;
        if (sizes.rank > 0 && has_scales && fact_is_empty(infer_input(in, scales)) == ANSWER_NO)
            infer_conflict(in, "has both scales and sizes, but takes only one of them");
        else if (sizes.rank > 0)
            apply_sizes(in, &shape, &axes, &sizes);
        else
            apply_scales(in, &shape, &axes, has_scales ? scales : NO_INPUT);
    }
    infer_output(in, 0, infer_element(in, 0), &shape);
}

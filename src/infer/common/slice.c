/* Slice, with its clamping. */
#include "infer/common/rules.h"
#include "infer/engine/contents.h"
#include "infer/symbols.h"

enum { SLICE_STARTS = 1, SLICE_ENDS, SLICE_AXES, SLICE_STEPS };

typedef struct {
    const Expr *first, *length; /* either may be NULL */
} Span;

/* Exporters write "to the end" as a huge number, which no size that varies is taken to reach. */
static bool is_past_end(const Expr *index, const Expr *size)
{
    return expr_least(index) >= INT32_MAX && !expr_number(NULL, size);
}

/* From the start of the axis, unclamped. NULL when its sign is not known. */
static const Expr *absolute_index(const Expr *index, const Expr *size)
{
    if (is_past_end(index, size))
        return size;
    if (expr_least(index) >= 0)
        return index;
    if (expr_greatest(index) <= -INT32_MAX && !expr_number(NULL, size))
        return expr_int(expr_pool(size), -1);
    return expr_greatest(index) < 0 ? expr_add(index, size) : NULL;
}

static Span span_of(const Expr *start, const Expr *end, int64_t step, const Expr *size)
{
    const Expr *first = absolute_index(start, size), *stop = absolute_index(end, size);
    if (!first || !stop || step == INT64_MIN)
        return (Span){0};
    first = expr_no_less(first, 0);
    const Expr *distance;
    if (step > 0) {
        distance = expr_subtract(
            expr_min(expr_number(NULL, stop) ? expr_no_less(stop, 0) : stop, size), first);
    } else {
        /* Going backwards to the largest integer, ONNX Runtime takes all and ONNX none. */
        if (expr_least(end) >= INT32_MAX)
            return (Span){0};
        first = expr_min(first, expr_plus(size, -1));
        distance = expr_subtract(first, expr_no_less(stop, -1));
    }
    /* Rounding up this way cannot overflow. */
    distance = expr_no_less(distance, 0);
    return (Span){first, expr_plus(expr_over(expr_plus(distance, -1), step > 0 ? step : -step), 1)};
}

static bool narrow_view(ContentsView *view, size_t axis, Span span, int64_t step)
{
    int64_t first, length;
    if (!span.length || !expr_number(&first, span.first) || !expr_number(&length, span.length) ||
        length < 1 || first > MAX_ELEMENTS ||
        (length > 1 && (step > MAX_ELEMENTS || step < -MAX_ELEMENTS)))
        return false;
    view->first += first * view->strides[axis];
    view->strides[axis] *= length > 1 ? step : 0;
    return true;
}

/* False if the view does not describe the result. */
static bool slice_axes(Inference *in, Shape *shape, ContentsView *view)
{
    ExprList starts = infer_list(in, SLICE_STARTS, "starts"),
             ends = infer_list(in, SLICE_ENDS, "ends");
    IntList axes = infer_ints(in, SLICE_AXES, "axes"), steps = infer_ints(in, SLICE_STEPS, NULL);
    if (axes.given ? !axes.known : !starts.known) {
        for (size_t axis = 0; axis < shape->rank; axis++)
            shape->dims[axis] = infer_size_from(in, SLICE_STARTS, shape->dims[axis]);
        return false;
    }
    size_t count = axes.given ? axes.count : starts.count;
    if ((starts.known && starts.count != count) || (ends.known && ends.count != count) ||
        (steps.known && steps.count != count)) {
        infer_conflict(in, "has starts, ends, axes and steps of different lengths");
        return false;
    }
    bool has_view = true, is_known = starts.known && ends.known && steps.known == steps.given;
    uint64_t seen = 0;
    for (size_t i = 0; i < count; i++) {
        size_t axis;
        int64_t step = steps.known ? steps.items[i] : 1;
        if (step == 0)
            infer_conflict(in, "has a step of 0");
        if (step == 0 || !infer_distinct_axis(&axis, &seen, in,
                                              axes.given ? axes.items[i] : (int64_t)i, shape->rank))
            return false;
        const Expr *size = shape->dims[axis];
        Span span = is_known ? span_of(starts.items[i], ends.items[i], step, size) : (Span){0};
        has_view = has_view && narrow_view(view, axis, span, step);
        bool by_start = starts.known && expr_depends_on_data(starts.items[i]);
        shape->dims[axis] = span.length
                                ? span.length
                                : infer_size_from(in, by_start ? SLICE_STARTS : SLICE_ENDS, size);
    }
    return has_view;
}

void infer_slice(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    ContentsView view = view_of(infer_input(in, 0));
    bool has_view = shape.has_rank && slice_axes(in, &shape, &view);
    infer_output(in, 0, infer_element(in, 0), &shape);
    Contents contents;
    if (has_view && infer_viewed_contents(&contents, in, 0, 0, &view))
        infer_output_contents(in, 0, &contents);
}

/* Operators that keep the elements in order and change the shape. */
#include "infer/common/rules.h"
#include "infer/engine/contents.h"
#include "infer/engine/engine.h"

static void output_reshaped(Inference *in, const Shape *shape)
{
    infer_output(in, 0, infer_element(in, 0), shape);
    infer_pass_contents(in, 0, 0);
}

static const char *sizes_string(Inference *in, const Expr *const *sizes, size_t count)
{
    Text text = {0};
    text_append_shape(&text, &(Fact){.has_rank = true, .rank = count, .dims = sizes});
    return text_finish(&text, in->arena);
}

static void cannot_reshape(Inference *in, ExprList target)
{
    const Fact *data = infer_input(in, 0);
    infer_conflict(in, "cannot reshape %s into %s", sizes_string(in, data->dims, data->rank),
                   sizes_string(in, target.items, target.count));
}

/* Whether it is like height/8: a size that is 0 only for inputs too small to be of use. */
static bool is_share(const Expr *item)
{
    enum { USEFUL_SIZE = 1024 };
    return expr_is_determined(item) && expr_only_grows(item) &&
           expr_estimate(item, USEFUL_SIZE) >= 1;
}

/* What an item of the target means, or NULL when that is left to the count of elements. */
static const Expr *target_size(Inference *in, const Expr *item, size_t axis)
{
    const Fact *data = infer_input(in, 0);
    bool can_copy = axis < data->rank;
    if (expr_least(item) > 0 || (can_copy && item == data->dims[axis]))
        return item;
    if (expr_least(item) < 0)
        return NULL;
    if (node_int(in->node, "allowzero", 0))
        return item;
    if (expr_is(item, 0) == ANSWER_YES)
        return can_copy ? data->dims[axis] : NULL;
    /* A 0 would copy a size, if there is one. */
    if (data->has_rank && !can_copy)
        return item;
    if (!is_share(item) || in->engine->uncertain > 0)
        return NULL;
    infer_at_least(in, item, 1);
    return item;
}

/* For an item that may be 0, or -1, when the count of elements does not tell. */
static const Expr *open_size(Inference *in, const Expr *item, size_t axis)
{
    Shape data = infer_shape(in, 0);
    if (expr_least(item) < 0 || !expr_is_determined(item) || axis >= data.rank)
        return symbol_derived(item, infer_product(in, &data, 0, data.rank), 0);
    const Expr *is_zero = expr_no_less(expr_plus(expr_times(item, -1), 1), 0);
    return expr_add(item, expr_multiply(is_zero, data.dims[axis]));
}

/* The size that makes the counts agree. Cancelling first keeps the products small. */
static const Expr *remaining_size(Inference *in, Shape others, ExprList target)
{
    Shape data = infer_shape(in, 0);
    for (size_t axis = others.rank; axis-- > 0;) {
        size_t match = 0;
        while (match < data.rank && data.dims[match] != others.dims[axis])
            match++;
        if (match < data.rank) {
            shape_remove(&data, match);
            shape_remove(&others, axis);
        }
    }
    const Expr *count = infer_product(in, &data, 0, data.rank);
    const Expr *parts = infer_product(in, &others, 0, others.rank);
    if (expr_number(NULL, count) && expr_number(NULL, parts) && expr_least(parts) > 0 &&
        expr_least(count) % expr_least(parts) != 0) {
        if (fact_is_empty(infer_input(in, 0)) == ANSWER_NO)
            cannot_reshape(in, target);
        return NULL;
    }
    return infer_exact_share(in, count, parts);
}

static bool has_no_zero(const Shape *shape)
{
    for (size_t axis = 0; axis < shape->rank; axis++) {
        if (expr_least(shape->dims[axis]) < 1)
            return false;
    }
    return true;
}

static void check_target(Inference *in, ExprList target, const Shape *settled)
{
    size_t inferred = 0;
    for (size_t axis = 0; axis < target.count; axis++) {
        inferred += expr_is(target.items[axis], -1) == ANSWER_YES;
        if (inferred > 1 || expr_greatest(target.items[axis]) < -1)
            cannot_reshape(in, target);
    }
    Shape data = infer_shape(in, 0);
    if (settled->rank < target.count || !data.has_rank)
        return;
    const Expr *before = infer_product(in, &data, 0, data.rank);
    const Expr *after = infer_product(in, settled, 0, settled->rank);
    if (expr_equal(before, after) == ANSWER_NO)
        cannot_reshape(in, target);
    else
        infer_same(in, before, after);
}

void infer_reshape(Inference *in)
{
    ExprList target = infer_list(in, 1, "shape");
    if (!target.known || target.count > MAX_RANK) {
        infer_output(in, 0, infer_element(in, 0), NULL);
        return;
    }
    const Expr *sizes[MAX_RANK];
    Shape settled = shape_scalar();
    for (size_t axis = 0; axis < target.count; axis++) {
        sizes[axis] = target_size(in, target.items[axis], axis);
        if (sizes[axis])
            shape_append(&settled, sizes[axis]);
    }
    check_target(in, target, &settled);

    bool one_is_open = infer_input(in, 0)->has_rank && settled.rank + 1 == target.count;
    for (size_t axis = 0; axis < target.count; axis++) {
        if (sizes[axis])
            continue;
        if (one_is_open && (expr_is(target.items[axis], -1) == ANSWER_YES || has_no_zero(&settled)))
            sizes[axis] = remaining_size(in, settled, target);
        if (!sizes[axis])
            sizes[axis] = open_size(in, target.items[axis], axis);
    }
    Shape shape = shape_of(sizes, target.count);
    output_reshaped(in, &shape);
}

void infer_flatten(Inference *in)
{
    Shape data = infer_shape(in, 0);
    int64_t given = node_int(in->node, "axis", 1);
    size_t axis = data.rank;
    if (data.has_rank && given != (int64_t)data.rank)
        infer_axis(&axis, in, given, data.rank);
    Shape shape = SHAPE(given == 0 ? infer_number(in, 1) : infer_product(in, &data, 0, axis),
                        infer_product(in, &data, axis, data.rank));
    output_reshaped(in, &shape);
}

static Shape without_ones(Shape shape)
{
    for (size_t axis = shape.rank; axis-- > 0;) {
        Answer is_one = expr_is(shape.dims[axis], 1);
        if (is_one == ANSWER_UNKNOWN)
            return (Shape){0};
        if (is_one == ANSWER_YES)
            shape_remove(&shape, axis);
    }
    return shape;
}

static Shape squeezed(Inference *in, Shape shape)
{
    IntList axes = infer_ints(in, 1, "axes");
    uint64_t mask;
    if (!shape.has_rank)
        return shape;
    if (!axes.given || (axes.known && axes.count == 0)) {
        /* Runtimes disagree on whether an empty list means all axes or none. */
        Shape all = without_ones(shape);
        return !axes.given || all.rank == shape.rank ? all : (Shape){0};
    }
    if (!infer_axes(&mask, in, axes, shape.rank)) {
        size_t count = infer_list(in, 1, NULL).count;
        return count > 0 && count <= shape.rank ? infer_unknown_shape(in, shape.rank - count)
                                                : (Shape){0};
    }
    for (size_t axis = shape.rank; axis-- > 0;) {
        if (!has_axis(mask, axis))
            continue;
        if (expr_is(shape.dims[axis], 1) == ANSWER_NO)
            infer_conflict(in, "cannot remove axis %zu, whose size is %s and not 1", axis,
                           expr_string(in->arena, shape.dims[axis]));
        infer_same(in, shape.dims[axis], infer_number(in, 1));
        shape_remove(&shape, axis);
    }
    return shape;
}

void infer_squeeze(Inference *in)
{
    Shape shape = squeezed(in, infer_shape(in, 0));
    output_reshaped(in, &shape);
}

static Shape unsqueezed(Inference *in, Shape shape)
{
    ExprList added = infer_list(in, 1, "axes");
    size_t rank = shape.rank + added.count;
    uint64_t mask;
    if (!shape.has_rank || !added.known || rank > MAX_RANK)
        return (Shape){0};
    if (!infer_axes(&mask, in, infer_ints(in, 1, "axes"), rank))
        return infer_unknown_shape(in, rank);
    for (size_t axis = 0; axis < rank; axis++) {
        if (has_axis(mask, axis))
            shape_insert(&shape, axis, infer_number(in, 1));
    }
    if (shape.rank != rank)
        infer_conflict(in, "lists an axis twice");
    return shape;
}

void infer_unsqueeze(Inference *in)
{
    Shape shape = unsqueezed(in, infer_shape(in, 0));
    output_reshaped(in, &shape);
}

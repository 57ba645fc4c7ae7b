/* Making sizes and shapes. */
#include "infer/engine/engine.h"

const Expr *infer_number(Inference *in, int64_t value)
{
    return expr_int(in->engine->facts->pool, value);
}

const Expr *infer_unknown(Inference *in)
{
    return symbol_fresh(in->engine->facts->pool, SYMBOL_UNKNOWN, 0, NULL);
}

const Expr *infer_varying(Inference *in)
{
    return symbol_fresh(in->engine->facts->pool, SYMBOL_VARYING, 0, NULL);
}

const Expr *infer_data_size(Inference *in, int64_t least, const Expr *most)
{
    return symbol_fresh(in->engine->facts->pool, SYMBOL_DATA, least, most);
}

const Expr *infer_as_size(Inference *in, const Expr *value)
{
    if (!value)
        return infer_unknown(in);
    return expr_least(value) >= 0 ? value : symbol_derived(value, value, 0);
}

const Expr *infer_product(Inference *in, const Shape *shape, size_t first, size_t end)
{
    if (!shape->has_rank)
        return infer_unknown(in);
    const Expr *product = infer_number(in, 1);
    for (size_t axis = first; axis < MIN(end, shape->rank); axis++)
        product = expr_multiply(product, shape->dims[axis]);
    return product;
}

Shape shape_of(const Expr *const *dims, size_t rank)
{
    Shape shape = shape_scalar();
    for (size_t axis = 0; axis < rank; axis++)
        shape_append(&shape, dims[axis]);
    return shape;
}

Shape shape_scalar(void)
{
    return (Shape){.has_rank = true};
}

Shape shape_of_fact(const Fact *fact)
{
    return fact->has_rank ? shape_of(fact->dims, fact->rank) : (Shape){0};
}

static void lose_rank(Shape *shape)
{
    shape->has_rank = false;
    shape->rank = 0;
}

void shape_set(Shape *shape, size_t axis, const Expr *size)
{
    if (axis < shape->rank && size)
        shape->dims[axis] = size;
    else
        lose_rank(shape);
}

void shape_append(Shape *shape, const Expr *size)
{
    shape_insert(shape, shape->rank, size);
}

void shape_insert(Shape *shape, size_t axis, const Expr *size)
{
    if (!shape->has_rank || !size || axis > shape->rank || shape->rank == MAX_RANK) {
        lose_rank(shape);
        return;
    }
    for (size_t later = shape->rank++; later > axis; later--)
        shape->dims[later] = shape->dims[later - 1];
    shape->dims[axis] = size;
}

void shape_remove(Shape *shape, size_t axis)
{
    if (axis < shape->rank)
        vector_close_gap(shape->dims, &shape->rank, axis, sizeof *shape->dims);
    else
        lose_rank(shape);
}

void shape_extend(Shape *shape, const Shape *from, size_t first, size_t end)
{
    if (!from->has_rank)
        lose_rank(shape);
    end = MIN(end, from->rank);
    for (size_t axis = first; axis < end; axis++)
        shape_append(shape, from->dims[axis]);
}

Shape infer_unknown_shape(Inference *in, size_t rank)
{
    Shape shape = shape_scalar();
    while (shape.has_rank && shape.rank < rank)
        shape_append(&shape, infer_unknown(in));
    return shape;
}

Shape infer_listed_shape(Inference *in, size_t input, const char *attribute)
{
    ExprList list = infer_list(in, input, attribute);
    Shape shape = {.has_rank = list.known};
    for (size_t i = 0; i < list.count; i++) {
        infer_at_least(in, list.items[i], 0);
        shape_append(&shape, list.items[i]);
    }
    return shape;
}

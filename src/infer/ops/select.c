/* Operators whose output has a size that the contents of an input decide. */
#include "infer/ops/rules.h"

/* The input and the axis to work along; without the attribute, the input is flattened. */
static Shape along_axis(size_t *axis, Inference *in)
{
    Shape shape = infer_shape(in, 0);
    *axis = 0;
    if (!node_attribute(in->node, "axis"))
        return SHAPE(infer_product(in, &shape, 0, shape.rank));
    if (!shape.has_rank || !infer_axis(axis, in, node_int(in->node, "axis", 0), shape.rank))
        return (Shape){0};
    return shape;
}

/* A condition that is longer than the axis is cut short. */
static const Expr *count_selected(Inference *in, const Expr *size)
{
    const Tensor *condition = infer_constant(in, 1);
    if (!condition || expr_least(size) < (int64_t)condition->count)
        return infer_data_size(in, 0, expr_min(size, infer_dim(in, 1, 0)));
    int64_t count = 0;
    for (size_t i = 0; i < condition->count; i++)
        count += tensor_int(condition, i) != 0;
    return infer_number(in, count);
}

void infer_compress(Inference *in)
{
    size_t axis;
    Shape shape = along_axis(&axis, in);
    if (shape.has_rank)
        shape.dims[axis] = count_selected(in, shape.dims[axis]);
    infer_output(in, 0, infer_element(in, 0), &shape);
}

void infer_unique(Inference *in)
{
    size_t axis;
    Shape shape = along_axis(&axis, in);
    const Expr *size = shape.has_rank ? shape.dims[axis] : infer_unknown(in);
    const Expr *distinct = infer_data_size(in, expr_least(size) > 0, size);
    shape_set(&shape, axis, distinct);
    Shape each_distinct = SHAPE(distinct), each_given = SHAPE(size);
    infer_output(in, 0, infer_element(in, 0), &shape);
    infer_output(in, 1, ELEMENT_INT64, &each_distinct);
    infer_output(in, 2, ELEMENT_INT64, &each_given);
    infer_output(in, 3, ELEMENT_INT64, &each_distinct);
}

void infer_one_hot(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    size_t axis;
    if (shape.has_rank && infer_axis(&axis, in, node_int(in->node, "axis", -1), shape.rank + 1))
        shape_insert(&shape, axis, infer_as_size(in, infer_scalar(in, 1)));
    infer_output(in, 0, infer_element(in, 2), &shape);
}

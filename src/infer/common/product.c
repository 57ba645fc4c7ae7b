/* Matrix products. */
#include "infer/common/rules.h"

Shape infer_gemm_shape(Inference *in, size_t left, size_t right)
{
    Shape a = infer_ranked(in, left, 2), b = infer_ranked(in, right, 2);
    int a_inner = node_int(in->node, "transA", 0) ? 0 : 1;
    int b_inner = node_int(in->node, "transB", 0) ? 1 : 0;
    infer_same_dims(in, left, a_inner, right, b_inner);
    return SHAPE(a.dims[1 - a_inner], b.dims[1 - b_inner]);
}

static ElementType product_element(Inference *in)
{
    return infer_element(in, 0) ? infer_element(in, 0) : infer_element(in, 1);
}

void infer_gemm(Inference *in)
{
    Shape shape = infer_gemm_shape(in, 0, 1), bias = infer_shape(in, 2);
    /* Only to check the bias, which never makes the product larger. */
    infer_broadcast(in, &shape, &bias);
    infer_output(in, 0, product_element(in), &shape);
}

/* The axes before the matrix. */
static Shape batch_axes(const Shape *operand)
{
    return shape_of(operand->dims, operand->rank > 2 ? operand->rank - 2 : 0);
}

Shape infer_matmul_shape(Inference *in, const Shape *left, const Shape *right)
{
    if (!left->has_rank || !right->has_rank)
        return (Shape){0};
    if (left->rank == 0 || right->rank == 0) {
        infer_conflict(in, "cannot multiply a scalar as a matrix");
        return (Shape){0};
    }
    infer_same(in, left->dims[left->rank - 1], right->dims[right->rank > 1 ? right->rank - 2 : 0]);
    Shape left_batch = batch_axes(left), right_batch = batch_axes(right);
    Shape shape = infer_broadcast(in, &left_batch, &right_batch);
    if (left->rank > 1)
        shape_append(&shape, left->dims[left->rank - 2]);
    if (right->rank > 1)
        shape_append(&shape, right->dims[right->rank - 1]);
    return shape;
}

void infer_matmul(Inference *in)
{
    Shape left = infer_shape(in, 0), right = infer_shape(in, 1);
    if (left.rank > 0 && right.rank > 0) {
        /* Demanded by place, so that a conflict points at the right axes. */
        size_t inner = right.rank > 1 ? right.rank - 2 : 0;
        right.dims[inner] = infer_same_dims(in, 0, -1, 1, (int64_t)inner);
        left.dims[left.rank - 1] = right.dims[inner];
    }
    Shape shape = infer_matmul_shape(in, &left, &right);
    infer_output(in, 0, product_element(in), &shape);
}

/* From opset 29 on, the left operand has any rank. */
void infer_stacked_gemm(Inference *in)
{
    if (infer_input(in, 0)->rank == 2)
        infer_gemm(in);
    else
        infer_output(in, 0, product_element(in), NULL);
}

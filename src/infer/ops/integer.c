/* Integer kernels, and the channels-last forms that ONNX Runtime gives them. */
#include "infer/ops/rules.h"

/* A quantized operand is followed by its scale and its zero point. */
enum { OPERAND_WIDTH = 3, SECOND = OPERAND_WIDTH, OUTPUT_ZERO_POINT = 2 * OPERAND_WIDTH + 1 };

static bool has_channels_last(const Inference *in)
{
    return strncmp(in->node->op_type, "Nhwc", 4) == 0 || node_int(in->node, "channels_last", 0);
}

static void move_axis(Shape *shape, size_t from, size_t to)
{
    if (!shape->has_rank || shape->rank < 2)
        return;
    const Expr *size = shape->dims[from];
    shape_remove(shape, from);
    shape_insert(shape, to, size);
}

static Shape pooled_channels_last(Inference *in)
{
    Shape data = infer_shape(in, 0);
    move_axis(&data, data.rank - 1, 1);
    Shape shape = infer_pool_shape(in, &data);
    move_axis(&shape, 1, shape.rank - 1);
    return shape;
}

void infer_conv_integer(Inference *in)
{
    Shape shape = infer_conv_shape(in, 0, 1);
    infer_output(in, 0, ELEMENT_INT32, &shape);
}

void infer_qlinear_conv(Inference *in)
{
    Shape shape = infer_conv_shape(in, 0, SECOND);
    infer_output(in, 0, infer_element(in, OUTPUT_ZERO_POINT), &shape);
}

/* The weight's layout depends on the provider, so the window is read as a pool's is. */
void infer_nhwc_conv(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    if (node_attribute(in->node, "kernel_shape"))
        shape = pooled_channels_last(in);
    else if (shape.has_rank)
        shape = infer_unknown_shape(in, shape.rank);
    shape_set(&shape, 0, infer_dim(in, 0, 0));
    shape_set(&shape, shape.rank - 1, infer_dim(in, 1, 0));
    infer_output(in, 0, infer_element(in, 0), &shape);
}

void infer_qlinear_pool(Inference *in)
{
    Shape data = infer_shape(in, 0);
    Shape shape = has_channels_last(in) ? pooled_channels_last(in) : infer_pool_shape(in, &data);
    infer_output(in, 0, infer_element(in, 0), &shape);
}

void infer_qlinear_global_pool(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    size_t channels = has_channels_last(in) ? shape.rank - 1 : 1;
    for (size_t axis = 1; axis < shape.rank; axis++)
        if (axis != channels)
            shape.dims[axis] = infer_number(in, 1);
    infer_output(in, 0, infer_element(in, 0), &shape);
}

static void output_product(Inference *in, size_t right_input, ElementType element)
{
    Shape left = infer_shape(in, 0), right = infer_shape(in, right_input);
    Shape shape = infer_matmul_shape(in, &left, &right);
    infer_output(in, 0, element, &shape);
}

void infer_matmul_integer(Inference *in)
{
    output_product(in, 1, ELEMENT_INT32);
}

/* Input 2 is a scale. */
void infer_matmul_to_float(Inference *in)
{
    output_product(in, 1, infer_element(in, 2));
}

void infer_qlinear_matmul(Inference *in)
{
    output_product(in, SECOND, infer_element(in, OUTPUT_ZERO_POINT));
}

void infer_qgemm(Inference *in)
{
    enum { ZERO_POINT = OUTPUT_ZERO_POINT + 1 }; /* a bias comes between */
    Shape shape = infer_gemm_shape(in, 0, SECOND);
    bool is_quantized = infer_has_input(in, ZERO_POINT);
    infer_output(in, 0, is_quantized ? infer_element(in, ZERO_POINT) : ELEMENT_FLOAT, &shape);
}

void infer_qlinear_binary(Inference *in)
{
    Shape left = infer_shape(in, 0), right = infer_shape(in, SECOND);
    Shape shape = infer_broadcast(in, &left, &right);
    infer_output(in, 0, infer_element(in, 0), &shape);
}

void infer_qlinear_where(Inference *in)
{
    Shape condition = infer_shape(in, 0), yes = infer_shape(in, 1);
    Shape no = infer_shape(in, 1 + OPERAND_WIDTH);
    Shape either = infer_broadcast(in, &yes, &no);
    Shape shape = infer_broadcast(in, &condition, &either);
    infer_output(in, 0, infer_element(in, 1), &shape);
}

/* The output's scale and zero point come first. */
void infer_qlinear_concat(Inference *in)
{
    enum { ZERO_POINT = 1, FIRST = 2 };
    Shape shape = infer_shape(in, FIRST);
    size_t axis;
    if (!shape.has_rank || !infer_axis(&axis, in, node_int(in->node, "axis", 0), shape.rank)) {
        infer_output(in, 0, infer_element(in, ZERO_POINT), NULL);
        return;
    }
    for (size_t i = FIRST + OPERAND_WIDTH; i < in->node->input_count; i += OPERAND_WIDTH)
        shape.dims[axis] = expr_add(shape.dims[axis], infer_dim(in, i, (int64_t)axis));
    infer_output(in, 0, infer_element(in, ZERO_POINT), &shape);
}

void infer_qlinear_reduce(Inference *in)
{
    Shape shape = infer_shape(in, 0);
    IntList axes = infer_ints(in, NO_INPUT, "axes");
    uint64_t mask;
    if (!shape.has_rank || axes.count == 0 || !infer_axes(&mask, in, axes, shape.rank))
        shape = (Shape){0};
    for (size_t axis = shape.rank; axis-- > 0;) {
        if (has_axis(mask, axis) && node_int(in->node, "keepdims", 1))
            shape_set(&shape, axis, infer_number(in, 1));
        else if (has_axis(mask, axis))
            shape_remove(&shape, axis);
    }
    infer_output(in, 0, infer_element(in, 0), &shape);
}

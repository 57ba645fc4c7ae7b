/* Fourier transforms and their windows. The last axis of a signal holds its one or two parts. */
#include "infer/ops/rules.h"

enum { REAL_PARTS = 1, COMPLEX_PARTS = 2 };

static const Expr *size_input(Inference *in, size_t input)
{
    return infer_as_size(in, infer_scalar(in, input));
}

/* The spectrum of a real signal is symmetric, so this much of it says everything. */
static const Expr *one_side(const Expr *length)
{
    return expr_plus(expr_over(length, 2), 1);
}

static const Expr *transformed_length(Inference *in, const Expr *size, bool is_one_sided,
                                      bool is_inverse)
{
    bool has_length = infer_has_input(in, 1);
    const Expr *length = has_length ? size_input(in, 1) : size;
    if (!is_one_sided)
        return length;
    if (!is_inverse)
        return one_side(length);
    return has_length ? length : infer_as_size(in, expr_times(expr_plus(size, -1), 2));
}

void infer_dft(Inference *in)
{
    bool is_one_sided = node_int(in->node, "onesided", 0);
    bool is_inverse = node_int(in->node, "inverse", 0);
    int64_t given = in->opset < 20 ? node_int(in->node, "axis", 1) : -2;
    bool knows_axis = !infer_has_input(in, 2) || infer_int(&given, in, 2);

    Shape shape = infer_shape(in, 0);
    size_t axis;
    if (shape.has_rank && knows_axis && infer_axis(&axis, in, given, shape.rank))
        shape.dims[axis] = transformed_length(in, shape.dims[axis], is_one_sided, is_inverse);
    else if (shape.has_rank && (is_one_sided || infer_has_input(in, 1)))
        shape = infer_unknown_shape(in, shape.rank);
    int64_t parts = is_one_sided && is_inverse ? REAL_PARTS : COMPLEX_PARTS;
    shape_set(&shape, shape.rank - 1, infer_number(in, parts));
    infer_output(in, 0, infer_element(in, 0), &shape);
}

void infer_stft(Inference *in)
{
    enum { SIGNAL, STEP, WINDOW, FRAME_LENGTH };
    const Expr *frame =
        infer_has_input(in, WINDOW) ? infer_dim(in, WINDOW, 0) : size_input(in, FRAME_LENGTH);
    const Expr *slack = expr_subtract(infer_dim(in, SIGNAL, 1), frame);
    const Expr *frames = expr_plus(expr_divide(expr_no_less(slack, 0), size_input(in, STEP)), 1);
    const Expr *bins = node_int(in->node, "onesided", 1) ? one_side(frame) : frame;
    Shape shape = SHAPE(infer_dim(in, SIGNAL, 0), infer_as_size(in, frames), bins,
                        infer_number(in, COMPLEX_PARTS));
    infer_output(in, 0, infer_element(in, SIGNAL), &shape);
}

void infer_window(Inference *in)
{
    Shape shape = SHAPE(size_input(in, 0));
    infer_output(in, 0, infer_attribute_element(in, "output_datatype", ELEMENT_FLOAT), &shape);
}

void infer_mel_weights(Inference *in)
{
    Shape shape = SHAPE(one_side(size_input(in, 1)), size_input(in, 0));
    infer_output(in, 0, infer_attribute_element(in, "output_datatype", ELEMENT_FLOAT), &shape);
}

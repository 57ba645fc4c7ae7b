/* Operators that make a tensor from attributes or from sizes. */
#include <math.h>

#include "infer/common/rules.h"
#include "infer/engine/contents.h"
#include "infer/engine/engine.h"
#include "infer/evaluate.h"

void infer_constant_node(Inference *in)
{
    const Tensor *tensor = constant_node_tensor(in->arena, in->node);
    if (!in->arena->failed)
        infer_output_fact(in, 0, infer_stored_fact(in, tensor));
}

void infer_constant_of_shape(Inference *in)
{
    const Tensor *value = node_tensor(in->node, "value");
    Shape shape = infer_listed_shape(in, 0, NULL);
    infer_output(in, 0, value ? value->type : ELEMENT_FLOAT, &shape);
}

static size_t clamp_axis(int64_t axis, size_t rank)
{
    if (axis < 0)
        axis = MAX(axis + (int64_t)rank, 0);
    return (size_t)MIN(axis, (int64_t)rank);
}

void infer_shape_node(Inference *in)
{
    const Fact *data = infer_input(in, 0);
    size_t end = clamp_axis(node_int(in->node, "end", INT64_MAX), data->rank);
    Contents sizes = {0};
    for (size_t axis = clamp_axis(node_int(in->node, "start", 0), data->rank); axis < end; axis++)
        sizes.items[sizes.count++] = (Ratio){data->dims[axis], 1};
    Shape shape =
        SHAPE(data->has_rank ? infer_number(in, (int64_t)sizes.count) : infer_unknown(in));
    infer_output(in, 0, ELEMENT_INT64, &shape);
    infer_output_contents(in, 0, &sizes);
}

void infer_size(Inference *in)
{
    Shape data = infer_shape(in, 0), scalar = shape_scalar();
    infer_output(in, 0, ELEMENT_INT64, &scalar);
    infer_output_contents(in, 0, &(Contents){1, {{infer_product(in, &data, 0, data.rank), 1}}});
}

#define LARGEST_LENGTH 0x1p62

enum { RANGE_START, RANGE_LIMIT, RANGE_DELTA, RANGE_OPERANDS };

/* As ONNX Runtime counts: the difference in the operands' own type, the quotient in double. */
static const Expr *float_range_length(Inference *in)
{
    double operands[RANGE_OPERANDS];
    for (size_t i = 0; i < RANGE_OPERANDS; i++) {
        const Tensor *tensor = infer_constant(in, i);
        if (!tensor || tensor->count != 1 || !element_is_float(tensor->type))
            return NULL;
        operands[i] = tensor_real(tensor, 0);
    }
    double span = operands[RANGE_LIMIT] - operands[RANGE_START];
    if (infer_element(in, 0) != ELEMENT_DOUBLE && fabs(span) < LARGEST_LENGTH)
        span = (float)span;
    double length = ceil(span / operands[RANGE_DELTA]);
    return fabs(length) < LARGEST_LENGTH ? infer_number(in, MAX((int64_t)length, 0)) : NULL;
}

static bool range_operands(Ratio *operands, Inference *in)
{
    for (size_t i = 0; i < RANGE_OPERANDS; i++) {
        Contents contents;
        const Expr *integer = element_is_integer(infer_element(in, i)) ? infer_scalar(in, i) : NULL;
        if (integer)
            operands[i] = (Ratio){integer, 1};
        else if (infer_contents(&contents, in, i) && contents.count == 1)
            operands[i] = contents.items[0];
        else
            return false;
    }
    Ratio *start = &operands[RANGE_START];
    return ratios_align(start, &operands[RANGE_LIMIT]) &&
           ratios_align(start, &operands[RANGE_DELTA]) &&
           ratios_align(start, &operands[RANGE_LIMIT]);
}

static void list_range(Inference *in, const Expr *length, Ratio start, Ratio delta)
{
    if (!infer_output_is_small(in, 0) || element_is_float(infer_element(in, 0)))
        return;
    Contents contents = {.count = (size_t)expr_least(length)};
    for (size_t i = 0; i < contents.count; i++) {
        const Expr *offset = expr_times(delta.numerator, (int64_t)i);
        contents.items[i] = (Ratio){expr_add(start.numerator, offset), 1};
    }
    infer_output_contents(in, 0, &contents);
}

void infer_range(Inference *in)
{
    Ratio operands[RANGE_OPERANDS];
    const Expr *length = float_range_length(in);
    bool is_symbolic = !length && range_operands(operands, in);
    if (is_symbolic) {
        const Expr *span =
            expr_subtract(operands[RANGE_LIMIT].numerator, operands[RANGE_START].numerator);
        length = expr_no_less(expr_divide_up(span, operands[RANGE_DELTA].numerator), 0);
    }
    Shape shape = SHAPE(length ? length : infer_size_from(in, RANGE_LIMIT, NULL));
    infer_output(in, 0, infer_element(in, 0), &shape);
    if (is_symbolic)
        list_range(in, length, operands[RANGE_START], operands[RANGE_DELTA]);
}

/* Sums of products of two operands: MatMul, and the plain forms of Einsum. */
#include <math.h>

#include "infer/evaluation/kernels.h"
#include "infer/evaluation/view.h"
#include "infer/ops/equation.h"

enum { MOST_MULTIPLY_ADDS = 1 << 24, SIDES = 2 };

/* Both walks have the result's axes first, and then those that are summed over. */
typedef struct {
    const Tensor *operands[SIDES];
    View views[SIDES];
} Product;

static bool add_axis(Product *product, size_t size, size_t left_stride, size_t right_stride)
{
    const size_t strides[SIDES] = {left_stride, right_stride};
    for (size_t side = 0; side < SIDES; side++) {
        View *view = &product->views[side];
        if (view->rank == MAX_RANK)
            return false;
        view->sizes[view->rank] = size;
        view->strides[view->rank++] = strides[side];
    }
    return true;
}

/* 0 for a product so large that it is left to the runtime, which is far faster. */
static size_t count_terms(const View *view)
{
    size_t count = 1;
    for (size_t axis = 0; axis < view->rank; axis++) {
        if (view->sizes[axis] == 0 || view->sizes[axis] > MOST_MULTIPLY_ADDS / count)
            return 0;
        count *= view->sizes[axis];
    }
    return count;
}

static bool sum_products(Tensor *result, Product *product)
{
    const Tensor *left = product->operands[0], *right = product->operands[1];
    size_t terms = count_terms(&product->views[0]);
    if (terms == 0 || left->type != right->type || terms % result->count != 0)
        return false;
    for (size_t i = 0; i < result->count; i++) {
        double sum = 0, magnitude = 0;
        for (size_t k = 0; k < terms / result->count; k++) {
            double term = tensor_real(left, view_next(&product->views[0])) *
                          tensor_real(right, view_next(&product->views[1]));
            sum += term;
            magnitude += fabs(term);
        }
        if (!element_is_float(result->type) &&
            !(is_exact_as_double(magnitude) && fits_integer(sum, result->type)))
            return false;
        tensor_set_real(result, i, sum);
    }
    return true;
}

/* The sizes before the last `matrix_rank`, without elements. */
static Tensor batch_of(const Tensor *tensor, size_t matrix_rank)
{
    return (Tensor){.rank = tensor->rank - MIN(matrix_rank, tensor->rank), .dims = tensor->dims};
}

static bool walk_batches(Product *product, size_t side, const Tensor *result_batch)
{
    const Tensor *matrices = product->operands[side];
    Tensor batch = batch_of(matrices, 2);
    View *view = &product->views[side];
    if (!view_broadcast(view, &batch, result_batch))
        return false;
    for (size_t axis = 0; axis < view->rank; axis++)
        view->strides[axis] *= span_of(matrices, batch.rank, matrices->rank);
    return true;
}

bool evaluate_matmul(Evaluation *evaluation)
{
    const Tensor *left = numeric_operand(evaluation, 0), *right = numeric_operand(evaluation, 1);
    Tensor *result = result_like(evaluation, 0, left);
    if (!result || !right || left->rank == 0 || right->rank == 0)
        return false;
    size_t depth = (size_t)left->dims[left->rank - 1];
    size_t rows = left->rank > 1 ? (size_t)left->dims[left->rank - 2] : 1;
    size_t columns = right->rank > 1 ? (size_t)right->dims[right->rank - 1] : 1;
    if ((size_t)right->dims[right->rank - MIN(right->rank, 2)] != depth)
        return false;

    Product product = {.operands = {left, right}};
    Tensor batch = batch_of(result, (left->rank > 1) + (right->rank > 1));
    return walk_batches(&product, 0, &batch) && walk_batches(&product, 1, &batch) &&
           add_axis(&product, rows, depth, 0) && add_axis(&product, columns, 0, 1) &&
           add_axis(&product, depth, 1, columns) && sum_products(result, &product);
}

/* What a label stands for. Its size is 0 once it has its axis in the walk, or if it is unused. */
typedef struct {
    size_t size;
    size_t strides[SIDES];
} Label;

static bool bind_labels(Label *labels, size_t side, const Tensor *tensor, const EinsumTerm *term)
{
    if (!tensor || tensor->count == 0 || term->has_ellipsis || term->count != tensor->rank)
        return false;
    View whole;
    view_whole(&whole, tensor);
    for (size_t axis = 0; axis < term->count; axis++) {
        Label *label = &labels[(size_t)term->labels[axis]];
        if (label->size != 0 && label->size != whole.sizes[axis])
            return false;
        label->size = whole.sizes[axis];
        label->strides[side] += whole.strides[axis];
    }
    return true;
}

static bool walk_label(Product *product, Label *label)
{
    size_t size = label->size;
    label->size = 0;
    return size > 0 && add_axis(product, size, label->strides[0], label->strides[1]);
}

/* Only with one or two operands, a stated result, and neither an ellipsis nor broadcasting. */
bool evaluate_einsum(Evaluation *evaluation)
{
    const char *text = node_string(evaluation->node, "equation", "");
    size_t count = evaluation->node->input_count;
    Tensor *result = result_like(evaluation, 0, numeric_operand(evaluation, 0));
    if (!result || count > SIDES)
        return false;
    Product product = {.operands = {NULL, tensor_scalar(evaluation->arena, result->type, 1)}};
    Label labels[LABELS] = {0};
    for (size_t side = 0; side < count; side++) {
        if (side > 0 && *text++ != ',')
            return false;
        EinsumTerm term = read_term(&text);
        product.operands[side] = numeric_operand(evaluation, side);
        if (!bind_labels(labels, side, product.operands[side], &term))
            return false;
    }
    if (!product.operands[0] || !product.operands[1] || strncmp(text, "->", 2) != 0)
        return false;
    text += 2;
    EinsumTerm kept = read_term(&text);
    for (size_t axis = 0; axis < kept.count; axis++)
        if (!walk_label(&product, &labels[(size_t)kept.labels[axis]]))
            return false;
    for (size_t i = 0; i < LABELS; i++)
        if (labels[i].size > 0 && !walk_label(&product, &labels[i]))
            return false;
    return sum_products(result, &product);
}

/* Operators that read or write at the places that a tensor of indices names. */
#include "infer/evaluation/kernels.h"
#include "infer/evaluation/view.h"

static bool axis_of(size_t *axis, const Evaluation *evaluation, const Tensor *data)
{
    return resolve_position(axis, node_int(evaluation->node, "axis", 0), data->rank);
}

/* Whether `total` is made of exactly `count` parts of that length. */
static bool is_product(size_t total, size_t count, size_t length)
{
    return length > 0 && total % length == 0 && total / length == count;
}

bool evaluate_gather(Evaluation *evaluation)
{
    const Tensor *data = operand(evaluation, 0), *indices = index_operand(evaluation, 1);
    Tensor *result = result_like(evaluation, 0, data);
    size_t axis;
    if (!result || !indices || data->count == 0 || !axis_of(&axis, evaluation, data))
        return false;
    size_t outer = span_of(data, 0, axis), size = (size_t)data->dims[axis];
    size_t inner = span_of(data, axis + 1, data->rank);
    if (!is_product(result->count, indices->count, outer * inner))
        return false;
    for (size_t i = 0; i < indices->count; i++) {
        size_t index;
        if (!resolve_position(&index, tensor_int(indices, i), size))
            return false;
        for (size_t row = 0; row < outer; row++)
            copy_elements(result, (row * indices->count + i) * inner, data,
                          (row * size + index) * inner, inner);
    }
    return true;
}

/* The places in `data` that each of the indices names along one axis. */
typedef struct {
    View view;
    size_t size, stride; /* of that axis */
} ElementWalk;

static bool element_walk_open(ElementWalk *walk, const Evaluation *evaluation, const Tensor *data,
                              const Tensor *indices)
{
    size_t axis;
    if (!indices || indices->rank != data->rank || !axis_of(&axis, evaluation, data))
        return false;
    view_whole(&walk->view, data);
    walk->size = walk->view.sizes[axis];
    walk->stride = walk->view.strides[axis];
    walk->view.strides[axis] = 0;
    for (size_t i = 0; i < data->rank; i++) {
        if (i != axis && indices->dims[i] > data->dims[i])
            return false;
        walk->view.sizes[i] = (size_t)indices->dims[i];
    }
    return true;
}

static bool element_walk_next(size_t *place, ElementWalk *walk, int64_t given)
{
    size_t index;
    if (!resolve_position(&index, given, walk->size))
        return false;
    *place = view_next(&walk->view) + index * walk->stride;
    return true;
}

bool evaluate_gather_elements(Evaluation *evaluation)
{
    const Tensor *data = operand(evaluation, 0), *indices = index_operand(evaluation, 1);
    Tensor *result = result_like(evaluation, 0, data);
    ElementWalk walk;
    if (!result || !element_walk_open(&walk, evaluation, data, indices) ||
        result->count != indices->count)
        return false;
    for (size_t i = 0; i < indices->count; i++) {
        size_t place;
        if (!element_walk_next(&place, &walk, tensor_int(indices, i)))
            return false;
        copy_elements(result, i, data, place, 1);
    }
    return true;
}

/* The slices of `data` that the rows of `indices` name. */
typedef struct {
    const Tensor *data, *indices;
    size_t batch_rank, depth;
    size_t count, length, per_batch;
} Slices;

static bool slices_open(Slices *slices, const Tensor *data, const Tensor *indices,
                        size_t batch_rank)
{
    if (!indices || batch_rank >= indices->rank || data->count == 0 || indices->count == 0)
        return false;
    size_t depth = (size_t)indices->dims[indices->rank - 1];
    if (batch_rank + depth > data->rank)
        return false;
    for (size_t axis = 0; axis < batch_rank; axis++)
        if (data->dims[axis] != indices->dims[axis])
            return false;
    *slices = (Slices){data,
                       indices,
                       batch_rank,
                       depth,
                       .count = indices->count / depth,
                       .length = span_of(data, batch_rank + depth, data->rank),
                       .per_batch = span_of(indices, batch_rank, indices->rank - 1)};
    return true;
}

static bool slice_start(size_t *start, const Slices *slices, size_t row)
{
    size_t slice = row / slices->per_batch;
    for (size_t i = 0; i < slices->depth; i++) {
        size_t index, size = (size_t)slices->data->dims[slices->batch_rank + i];
        if (!resolve_position(&index, tensor_int(slices->indices, row * slices->depth + i), size))
            return false;
        slice = slice * size + index;
    }
    *start = slice * slices->length;
    return true;
}

bool evaluate_gather_nd(Evaluation *evaluation)
{
    const Tensor *data = operand(evaluation, 0);
    Tensor *result = result_like(evaluation, 0, data);
    size_t batch_rank = (size_t)node_int(evaluation->node, "batch_dims", 0);
    Slices slices;
    if (!result || !slices_open(&slices, data, index_operand(evaluation, 1), batch_rank) ||
        !is_product(result->count, slices.count, slices.length))
        return false;
    for (size_t row = 0; row < slices.count; row++) {
        size_t start;
        if (!slice_start(&start, &slices, row))
            return false;
        copy_elements(result, row * slices.length, data, start, slices.length);
    }
    return true;
}

/* A copy of the data, for a scatter that overwrites; otherwise NULL. */
static Tensor *scatter_target(Evaluation *evaluation)
{
    const Tensor *data = operand(evaluation, 0), *updates = operand(evaluation, 2);
    if (!same_string(node_string(evaluation->node, "reduction", "none"), "none"))
        return NULL;
    Tensor *result = result_like(evaluation, 0, data);
    if (!result || !updates || updates->type != data->type || !tensor_same_shape(result, data))
        return NULL;
    copy_elements(result, 0, data, 0, data->count);
    return result;
}

bool evaluate_scatter_elements(Evaluation *evaluation)
{
    const Tensor *indices = index_operand(evaluation, 1), *updates = operand(evaluation, 2);
    Tensor *result = scatter_target(evaluation);
    ElementWalk walk;
    if (!result || !element_walk_open(&walk, evaluation, result, indices) ||
        !tensor_same_shape(indices, updates))
        return false;
    for (size_t i = 0; i < indices->count; i++) {
        size_t place;
        if (!element_walk_next(&place, &walk, tensor_int(indices, i)))
            return false;
        copy_elements(result, place, updates, i, 1);
    }
    return true;
}

bool evaluate_scatter_nd(Evaluation *evaluation)
{
    const Tensor *updates = operand(evaluation, 2);
    Tensor *result = scatter_target(evaluation);
    Slices slices;
    if (!result || !slices_open(&slices, result, index_operand(evaluation, 1), 0) ||
        !is_product(updates->count, slices.count, slices.length))
        return false;
    for (size_t row = 0; row < slices.count; row++) {
        size_t start;
        if (!slice_start(&start, &slices, row))
            return false;
        copy_elements(result, start, updates, row * slices.length, slices.length);
    }
    return true;
}

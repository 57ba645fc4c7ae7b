/* Operators that make a tensor from attributes, sizes or indices. */
#include "infer/evaluate.h"
#include "infer/evaluation/kernels.h"
#include "infer/evaluation/view.h"

static const Tensor *tensor_of_strings(Arena *arena, size_t rank, const Bytes *strings,
                                       size_t count)
{
    Tensor *tensor = tensor_view(arena, ELEMENT_STRING, rank, &(int64_t){(int64_t)count}, NULL);
    if (tensor)
        tensor->strings = arena_copy(arena, strings, count, sizeof *strings);
    return tensor;
}

const Tensor *constant_node_tensor(Arena *arena, const Node *node)
{
    const Attribute *attribute = node->attributes.items;
    if (node->attributes.count != 1 || attribute->reference)
        return NULL;
    switch (attribute->kind) {
    case ATTRIBUTE_TENSOR:
        return attribute->tensor;
    case ATTRIBUTE_FLOAT:
        return tensor_scalar(arena, ELEMENT_FLOAT, attribute->real);
    case ATTRIBUTE_FLOATS:
        return tensor_of_floats(arena, attribute->reals, attribute->count);
    case ATTRIBUTE_INT: {
        const Tensor *list = tensor_of_ints(arena, &attribute->integer, 1);
        return list ? tensor_reshaped(arena, list, 0, NULL) : NULL;
    }
    case ATTRIBUTE_INTS:
        return tensor_of_ints(arena, attribute->integers, attribute->count);
    case ATTRIBUTE_STRING:
        return tensor_of_strings(arena, 0, &attribute->string, 1);
    case ATTRIBUTE_STRINGS:
        return tensor_of_strings(arena, 1, attribute->strings, attribute->count);
    default:
        return NULL;
    }
}

bool evaluate_constant(Evaluation *evaluation)
{
    const Tensor *tensor = constant_node_tensor(evaluation->arena, evaluation->node);
    evaluation->outputs[0] = tensor;
    return tensor && tensor->state == TENSOR_SOUND;
}

bool evaluate_constant_of_shape(Evaluation *evaluation)
{
    const Tensor *value = node_tensor(evaluation->node, "value");
    if (!value)
        return result_new(evaluation, 0);
    if (value->state != TENSOR_SOUND || value->count != 1)
        return false;
    Tensor *result = result_like(evaluation, 0, value);
    if (result)
        view_copy(result, value, &(View){.rank = 1, .sizes = {result->count}});
    return result;
}

bool evaluate_shape(Evaluation *evaluation)
{
    const Tensor *input = operand(evaluation, 0);
    Tensor *result = result_new(evaluation, 0);
    if (!input || !tensor_is_readable(result))
        return false;
    int64_t start = node_int(evaluation->node, "start", 0);
    size_t first = (size_t)(start < 0 ? MAX(start + (int64_t)input->rank, 0) : start);
    if (first > input->rank || result->count > input->rank - first)
        return false;
    for (size_t i = 0; i < result->count; i++)
        tensor_set_int(result, i, input->dims[first + i]);
    return true;
}

bool evaluate_size(Evaluation *evaluation)
{
    const Tensor *input = operand(evaluation, 0);
    Tensor *result = result_new(evaluation, 0);
    if (!input || !tensor_is_readable(result) || result->count != 1)
        return false;
    tensor_set_int(result, 0, (int64_t)input->count);
    return true;
}

bool evaluate_range(Evaluation *evaluation)
{
    const Tensor *start = numeric_operand(evaluation, 0), *delta = numeric_operand(evaluation, 2);
    Tensor *result = result_like(evaluation, 0, start);
    if (!result || !delta || start->count != 1 || delta->count != 1)
        return false;
    bool is_real = element_is_float(result->type);
    if (is_real && element_bits(result->type) < 32)
        return false;
    copy_elements(result, 0, start, 0, 1);
    /* ONNX Runtime adds the step again and again, and so gathers rounding errors. */
    for (size_t i = 1; i < result->count; i++) {
        if (is_real) {
            tensor_set_real(result, i, tensor_real(result, i - 1) + tensor_real(delta, 0));
        } else {
            uint64_t next = (uint64_t)tensor_int(result, i - 1) + (uint64_t)tensor_int(delta, 0);
            tensor_set_int(result, i, (int64_t)next);
        }
    }
    return true;
}

bool evaluate_eye_like(Evaluation *evaluation)
{
    Tensor *result = result_new(evaluation, 0);
    if (!tensor_is_readable(result) || result->rank != 2)
        return false;
    int64_t diagonal = node_int(evaluation->node, "k", 0), columns = result->dims[1];
    for (int64_t row = 0; row < result->dims[0]; row++)
        if (diagonal >= -row && diagonal < columns - row)
            tensor_set_int(result, (size_t)(row * columns + row + diagonal), 1);
    return true;
}

bool evaluate_one_hot(Evaluation *evaluation)
{
    const Tensor *indices = index_operand(evaluation, 0), *values = operand(evaluation, 2);
    Tensor *result = result_like(evaluation, 0, values);
    size_t axis;
    if (!indices || !result || values->count != 2 ||
        !resolve_position(&axis, node_int(evaluation->node, "axis", -1), result->rank))
        return false;
    size_t depth = (size_t)result->dims[axis], inner = span_of(result, axis + 1, result->rank);
    if (result->count / depth != indices->count)
        return false;
    for (size_t i = 0; i < result->count; i++) {
        int64_t index = tensor_int(indices, i / inner / depth * inner + i % inner);
        size_t hot;
        bool is_hot = resolve_position(&hot, index, depth) && hot == i / inner % depth;
        copy_elements(result, i, values, is_hot, 1);
    }
    return true;
}

bool evaluate_non_zero(Evaluation *evaluation)
{
    const Tensor *input = numeric_operand(evaluation, 0);
    Tensor *result = result_new(evaluation, 0);
    if (!input || !tensor_is_readable(result) || result->rank != 2 ||
        (size_t)result->dims[0] != input->rank)
        return false;
    size_t found = 0, room = (size_t)result->dims[1];
    View view;
    view_whole(&view, input);
    for (size_t i = 0; i < input->count; i++, view_next(&view)) {
        if (tensor_real(input, i) == 0)
            continue;
        if (found == room)
            return false;
        for (size_t axis = 0; axis < input->rank; axis++)
            tensor_set_int(result, axis * room + found, (int64_t)view.position[axis]);
        found++;
    }
    return found == room;
}

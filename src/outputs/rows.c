#include "outputs/rows.h"

#include <math.h>

Fold fold_at(size_t rank, const int64_t *dims, int axis)
{
    Fold fold = {1, 1, 1};
    size_t from_end = (size_t)-axis;
    for (size_t i = 0; i < rank; i++) {
        if (from_end <= rank && from_end > 0 && i + from_end < rank)
            fold.outer *= (size_t)dims[i];
        else if (i + from_end == rank)
            fold.fields = (size_t)dims[i];
        else
            fold.inner *= (size_t)dims[i];
    }
    return fold;
}

const float *tensor_floats(Arena *arena, const Tensor *tensor)
{
    const void *payload = tensor->payload.data;
    if (tensor->type == ELEMENT_FLOAT && payload && (uintptr_t)payload % _Alignof(float) == 0)
        return payload;
    float *floats = ARENA_ARRAY(arena, float, tensor->count);
    if (floats && tensor->count > 0)
        tensor_read_floats(floats, tensor, 0, tensor->count);
    return floats;
}

bool element_is_label(ElementType type)
{
    return type == ELEMENT_BOOL || (element_is_integer(type) && element_bits(type) >= 32);
}

OutputRows rows_of(Arena *arena, const Tensor *tensor, int axis)
{
    const float *values = tensor_is_readable(tensor) ? tensor_floats(arena, tensor) : NULL;
    if (!values)
        return (OutputRows){0};
    return (OutputRows){tensor, values, fold_at(tensor->rank, tensor->dims, axis),
                        element_is_label(tensor->type) ? tensor : NULL};
}

int64_t rows_top_field(const OutputRows *rows, size_t row)
{
    const float *fields = rows->values + rows_index(rows, row, 0);
    size_t stride = rows->fold.inner;
    int64_t top = -1;
    float best = 0;
    for (size_t i = 0; i < rows->fold.fields; i++) {
        float value = fields[i * stride];
        if (top < 0 ? !isnan(value) : value > best) {
            top = (int64_t)i;
            best = value;
        }
    }
    return top;
}

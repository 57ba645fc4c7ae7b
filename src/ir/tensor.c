#include "ir/tensor.h"

#include <inttypes.h>

bool tensor_measure(size_t *count, size_t *bytes, ElementType type, size_t rank,
                    const int64_t *dims)
{
    const size_t most = PTRDIFF_MAX / 128; /* so that the widest type's bits can be counted */
    size_t product = 1;
    bool is_empty = false;
    *count = *bytes = 0;
    for (size_t i = 0; i < rank; i++) {
        is_empty |= dims[i] == 0;
        if (dims[i] < 0 || __builtin_mul_overflow(product, MAX(dims[i], 1), &product) ||
            product > most)
            return false;
    }
    *count = is_empty ? 0 : product;
    *bytes = (*count * element_bits(type) + 7) / 8;
    return true;
}

Tensor *tensor_view(Arena *arena, ElementType type, size_t rank, const int64_t *dims,
                    const void *data)
{
    Tensor view = {.type = type, .rank = rank, .payload.data = data};
    if (rank > MAX_RANK || !tensor_measure(&view.count, &view.payload.size, type, rank, dims)) {
        arena->failed = true;
        return NULL;
    }
    view.dims = arena_copy(arena, dims, rank, sizeof *dims);
    return view.dims ? arena_copy(arena, &view, 1, sizeof view) : NULL;
}

Tensor *tensor_new(Arena *arena, ElementType type, size_t rank, const int64_t *dims)
{
    Tensor *tensor = tensor_view(arena, type, rank, dims, NULL);
    if (!tensor)
        return NULL;
    if (type == ELEMENT_STRING) {
        tensor->strings = ARENA_ARRAY(arena, Bytes, tensor->count);
        return tensor->strings ? tensor : NULL;
    }
    tensor->payload.data = arena_alloc(arena, tensor->payload.size, 1);
    return tensor->payload.data ? tensor : NULL;
}

Tensor *tensor_reshaped(Arena *arena, const Tensor *tensor, size_t rank, const int64_t *dims)
{
    Tensor *view = tensor_view(arena, tensor->type, rank, dims, tensor->payload.data);
    if (view) {
        view->strings = tensor->strings;
        view->mapping = tensor->mapping;
        view->side_file = tensor->side_file;
    }
    return view;
}

Tensor *tensor_copy(Arena *arena, const Tensor *tensor)
{
    Tensor *copy = tensor_new(arena, tensor->type, tensor->rank, tensor->dims);
    if (!copy)
        return NULL;
    if (copy->payload.size > 0)
        memcpy(tensor_data(copy), tensor->payload.data, copy->payload.size);
    for (size_t i = 0; copy->strings && i < copy->count; i++) {
        Bytes string = tensor->strings[i];
        string.data = arena_copy(arena, string.data, string.size, 1);
        if (!string.data)
            return NULL;
        ((Bytes *)copy->strings)[i] = string;
    }
    return copy;
}

Tensor *tensor_scalar(Arena *arena, ElementType type, double value)
{
    Tensor *tensor = tensor_new(arena, type, 0, NULL);
    if (tensor)
        tensor_set_real(tensor, 0, value);
    return tensor;
}

static Tensor *list_of(Arena *arena, ElementType type, const void *values, size_t count)
{
    const void *data = arena_copy(arena, values, count, element_bits(type) / 8);
    return data ? tensor_view(arena, type, 1, &(int64_t){(int64_t)count}, data) : NULL;
}

Tensor *tensor_of_ints(Arena *arena, const int64_t *values, size_t count)
{
    return list_of(arena, ELEMENT_INT64, values, count);
}

Tensor *tensor_of_floats(Arena *arena, const float *values, size_t count)
{
    return list_of(arena, ELEMENT_FLOAT, values, count);
}

bool tensor_is_readable(const Tensor *tensor)
{
    return tensor && tensor->state == TENSOR_SOUND && element_is_numeric(tensor->type);
}

void *tensor_data(Tensor *tensor)
{
    return (void *)tensor->payload.data;
}

void tensor_release(const Tensor *tensor, size_t first, size_t count)
{
    size_t bits = element_bits(tensor->type);
    if (tensor->mapping && count > 0)
        mapping_release(tensor->mapping,
                        (Bytes){tensor->payload.data + first * bits / 8, count * bits / 8});
}

static bool same_bytes(Bytes a, Bytes b)
{
    return a.size == b.size &&
           (a.size == 0 || a.data == b.data || memcmp(a.data, b.data, a.size) == 0);
}

bool tensor_is_all(const Tensor *tensor, double number)
{
    for (size_t i = 0; i < tensor->count; i++)
        if (tensor_real(tensor, i) != number)
            return false;
    return true;
}

bool tensor_same_shape(const Tensor *a, const Tensor *b)
{
    return a->rank == b->rank &&
           (a->rank == 0 || memcmp(a->dims, b->dims, a->rank * sizeof *a->dims) == 0);
}

bool tensor_equal(const Tensor *a, const Tensor *b)
{
    if (a->state != TENSOR_SOUND || b->state != TENSOR_SOUND || a->type != b->type ||
        !tensor_same_shape(a, b))
        return false;
    for (size_t i = 0; a->type == ELEMENT_STRING && i < a->count; i++)
        if (!same_bytes(a->strings[i], b->strings[i]))
            return false;
    return same_bytes(a->payload, b->payload);
}

void text_append_dims(Text *text, size_t rank, const int64_t *dims)
{
    text_append(text, "[");
    for (size_t i = 0; i < rank; i++)
        text_printf(text, "%s%" PRId64, i > 0 ? "," : "", dims[i]);
    text_append(text, "]");
}

void text_append_tensor_type(Text *text, const Tensor *tensor)
{
    text_append(text, element_name(tensor->type));
    text_append_dims(text, tensor->rank, tensor->dims);
}

/* The numbers inside sequences and maps, as one tensor. */
#include "runtime/ort.h"

typedef VECTOR(const Tensor *) Elements;

enum { MAP_VALUES = 1 };

/* A copy of a tensor, or of a map's values; NULL for anything else. */
static Status read_element(const Tensor **tensor, Arena *arena, const Runtime *runtime,
                           OrtValue *value, OrtAllocator *allocator, Error *error)
{
    enum ONNXType type;
    OrtValue *values = NULL;
    ORT_TRY(runtime, GetValueType(value, &type));
    if (type == ONNX_TYPE_MAP)
        ORT_TRY(runtime, GetValue(value, MAP_VALUES, allocator, &values));
    Status status = ort_unwrap(tensor, arena, runtime, values ? values : value, error);
    if (status == STATUS_OK && *tensor)
        *tensor = tensor_copy(arena, *tensor);
    runtime->api->ReleaseValue(values);
    return status == STATUS_OK ? arena_status(arena, error) : status;
}

static const Tensor *join(Arena *arena, Elements elements)
{
    const Tensor *first = elements.items[0];
    bool are_alike = true, have_same_rows = first->rank > 1;
    size_t count = 0, rows = 0;
    for (size_t at = 0; at < elements.count; at++) {
        const Tensor **next = &elements.items[at];
        are_alike &= tensor_same_shape(first, *next);
        have_same_rows =
            have_same_rows && (*next)->rank == first->rank &&
            memcmp((*next)->dims + 1, first->dims + 1, (first->rank - 1) * sizeof(int64_t)) == 0;
        rows += have_same_rows ? (size_t)(*next)->dims[0] : 0;
        count += (*next)->count;
    }
    int64_t dims[MAX_RANK] = {(int64_t)count};
    size_t rank = 1;
    if (have_same_rows) {
        rank = first->rank;
        memcpy(dims, first->dims, rank * sizeof *dims);
        dims[0] = (int64_t)rows;
    } else if (are_alike) {
        dims[0] = (int64_t)elements.count;
        dims[rank++] = (int64_t)first->count;
    }
    Tensor *joined = tensor_new(arena, first->type, rank, dims);
    uint8_t *end = joined ? tensor_data(joined) : NULL;
    for (size_t i = 0; end && i < elements.count; end += elements.items[i++]->payload.size)
        if (elements.items[i]->count > 0)
            memcpy(end, elements.items[i]->payload.data, elements.items[i]->payload.size);
    return joined;
}

static Status read_container(const Tensor **joined, Arena *arena, const Runtime *runtime,
                             OrtValue *value, Error *error)
{
    int has_value;
    enum ONNXType type;
    OrtAllocator *allocator;
    ORT_TRY(runtime, HasValue(value, &has_value));
    if (!has_value)
        return STATUS_OK;
    ORT_TRY(runtime, GetValueType(value, &type));
    ORT_TRY(runtime, GetAllocatorWithDefaultOptions(&allocator));
    if (type != ONNX_TYPE_SEQUENCE)
        return read_element(joined, arena, runtime, value, allocator, error);
    size_t count;
    Elements elements = {0};
    ORT_TRY(runtime, GetValueCount(value, &count));
    for (size_t i = 0; i < count; i++) {
        OrtValue *item;
        const Tensor *tensor = NULL;
        ORT_TRY(runtime, GetValue(value, (int)i, allocator, &item));
        Status status = read_element(&tensor, arena, runtime, item, allocator, error);
        runtime->api->ReleaseValue(item);
        if (status != STATUS_OK || !tensor || element_bits(tensor->type) < 8)
            return status;
        VECTOR_PUSH(arena, &elements, tensor);
    }
    *joined = elements.count > 0 ? join(arena, elements)
                                 : tensor_new(arena, ELEMENT_FLOAT, 1, (int64_t[]){0});
    return arena_status(arena, error);
}

Status results_join_sequences(Results *results, Error *error)
{
    OrtValue **values = results->handles;
    for (size_t i = 0; i < results->outputs.count; i++)
        if (!results->outputs.items[i].tensor && values[i])
            TRY(read_container(&results->outputs.items[i].tensor, &results->arena,
                               results->session->runtime, values[i], error));
    return STATUS_OK;
}

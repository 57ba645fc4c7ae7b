/* Tensors to and from ONNX Runtime's values. Both number element types as ONNX does. */
#include "runtime/ort.h"

Status ort_wrap(OrtValue **value, Arena *arena, const Runtime *runtime, const Tensor *tensor,
                Error *error)
{
    if (tensor->state != TENSOR_SOUND || element_bits(tensor->type) == 0)
        return fail(error, STATUS_UNSUPPORTED, "a tensor of type %s cannot be given to a model",
                    element_name(tensor->type));
    Bytes payload = tensor->payload;
    size_t alignment = MIN(MAX(element_bits(tensor->type) / 8, 1), sizeof(double));
    if (!payload.data || (uintptr_t)payload.data % alignment != 0)
        payload.data = arena_copy(arena, payload.data, payload.size, 1);
    TRY(arena_status(arena, error));
    ORT_TRY(runtime, CreateTensorWithDataAsOrtValue(
                         runtime->memory, (void *)payload.data, payload.size, tensor->dims,
                         tensor->rank, (ONNXTensorElementDataType)tensor->type, value));
    return STATUS_OK;
}

static Status view(const Tensor **tensor, Arena *arena, const Runtime *runtime, OrtValue *value,
                   const OrtTensorTypeAndShapeInfo *info, Error *error)
{
    ONNXTensorElementDataType type;
    size_t rank;
    ORT_TRY(runtime, GetTensorElementType(info, &type));
    ORT_TRY(runtime, GetDimensionsCount(info, &rank));
    if (element_bits((ElementType)type) == 0 || rank > MAX_RANK)
        return STATUS_OK;
    int64_t dims[MAX_RANK];
    void *data;
    ORT_TRY(runtime, GetDimensions(info, dims, rank));
    ORT_TRY(runtime, GetTensorMutableData(value, &data));
    *tensor = tensor_view(arena, (ElementType)type, rank, dims, data);
    return arena_status(arena, error);
}

Status ort_unwrap(const Tensor **tensor, Arena *arena, const Runtime *runtime, OrtValue *value,
                  Error *error)
{
    *tensor = NULL;
    int has_value = 0;
    int is_tensor = 0;
    if (value)
        ORT_TRY(runtime, HasValue(value, &has_value));
    if (has_value)
        ORT_TRY(runtime, IsTensor(value, &is_tensor));
    if (!is_tensor)
        return STATUS_OK;
    OrtTensorTypeAndShapeInfo *info;
    ORT_TRY(runtime, GetTensorTypeAndShape(value, &info));
    Status status = view(tensor, arena, runtime, value, info, error);
    runtime->api->ReleaseTensorTypeAndShapeInfo(info);
    return status;
}

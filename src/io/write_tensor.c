#include <inttypes.h>

#include "io/io.h"
#include "io/writer.h"

static void drop_data(Onnx__TensorProto *proto)
{
    proto->n_float_data = proto->n_double_data = proto->n_string_data = 0;
    proto->n_int32_data = proto->n_int64_data = proto->n_uint64_data = 0;
    proto->n_external_data = 0;
    proto->has_raw_data = proto->has_data_location = false;
}

static void store_data(Writer *writer, Onnx__TensorProto *proto, const Tensor *tensor)
{
    drop_data(proto);
    proto->n_dims = tensor->rank;
    proto->dims = (int64_t *)tensor->dims;
    proto->has_data_type = true;
    proto->data_type = (int32_t)tensor->type;
    if (tensor->type != ELEMENT_STRING) {
        proto->has_raw_data = true;
        proto->raw_data.len = tensor->payload.size;
        proto->raw_data.data = (uint8_t *)tensor->payload.data;
        return;
    }
    proto->n_string_data = tensor->count;
    proto->string_data = ARENA_ARRAY(&writer->arena, ProtobufCBinaryData, tensor->count);
    for (size_t i = 0; proto->string_data && i < tensor->count; i++)
        proto->string_data[i] =
            (ProtobufCBinaryData){tensor->strings[i].size, (uint8_t *)tensor->strings[i].data};
}

Onnx__TensorProto *write_tensor(Writer *writer, const Tensor *tensor, Value *value)
{
    Onnx__TensorProto *proto =
        message_from(writer, &onnx__tensor_proto__descriptor, tensor->origin);
    if (!proto)
        return NULL;
    if (value)
        set_string(&proto->name, value->name);
    if (tensor->state == TENSOR_SOUND && (!tensor->origin || tensor->side_file))
        store_data(writer, proto, tensor);
    VECTOR_PUSH(&writer->arena, &writer->tensors, (StoredTensor){tensor, value, proto});
    return proto;
}

Onnx__SparseTensorProto *write_sparse_tensor(Writer *writer, const Tensor *tensor,
                                             const Value *value)
{
    Onnx__SparseTensorProto *proto =
        message_from(writer, &onnx__sparse_tensor_proto__descriptor, tensor->origin);
    if (!proto || !value)
        return proto;
    proto->values = message_from(writer, &onnx__tensor_proto__descriptor, proto->values);
    if (proto->values)
        set_string(&proto->values->name, value->name);
    return proto;
}

static Onnx__TensorProto *without_notes(Arena *arena, const Onnx__TensorProto *proto)
{
    Onnx__TensorProto *bare = proto ? arena_copy(arena, proto, 1, sizeof *proto) : NULL;
    if (bare) {
        bare->name = bare->doc_string = NULL;
        bare->base.n_unknown_fields = 0;
    }
    return bare;
}

const Tensor *sparse_tensor_without_notes(Arena *arena, const Tensor *tensor)
{
    Tensor *copy = arena_copy(arena, tensor, 1, sizeof *tensor);
    Onnx__SparseTensorProto *proto = arena_copy(arena, tensor->origin, 1, sizeof *proto);
    if (!copy || !proto)
        return NULL;
    proto->base.n_unknown_fields = 0;
    proto->values = without_notes(arena, proto->values);
    proto->indices = without_notes(arena, proto->indices);
    copy->origin = proto;
    return copy;
}

void mark_external(Writer *writer, const StoredTensor *stored, const char *location,
                   uint64_t offset)
{
    Arena *arena = &writer->arena;
    const char *const entries[][2] = {
        {"location", location},
        {"offset", arena_printf(arena, "%" PRIu64, offset)},
        {"length", arena_printf(arena, "%zu", stored->tensor->payload.size)},
    };
    Onnx__TensorProto *proto = stored->proto;
    drop_data(proto);
    proto->has_data_location = true;
    proto->data_location = ONNX__TENSOR_PROTO__DATA_LOCATION__EXTERNAL;
    proto->n_external_data = COUNT_OF(entries);
    proto->external_data = ARENA_ARRAY(arena, Onnx__StringStringEntryProto *, COUNT_OF(entries));
    for (size_t i = 0; proto->external_data && i < COUNT_OF(entries); i++) {
        Onnx__StringStringEntryProto *entry =
            message_from(writer, &onnx__string_string_entry_proto__descriptor, NULL);
        if (!entry)
            return;
        entry->key = (char *)entries[i][0];
        entry->value = (char *)entries[i][1];
        proto->external_data[i] = entry;
    }
}

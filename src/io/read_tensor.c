/* A tensor whose data is wrong still loads, marked with its fault, so that lint can name it. */
#include "io/io.h"
#include "io/reader.h"

static void mark_bad(Tensor *tensor, const char *fault)
{
    tensor->state = TENSOR_BAD_DATA;
    tensor->fault = fault;
    tensor->payload = (Bytes){0};
}

static void use_bytes(Tensor *tensor, Arena *arena, Bytes stored, size_t size)
{
    tensor->payload = stored;
    if (stored.size != size)
        mark_bad(tensor, arena_printf(arena, "holds %zu bytes where its type and shape need %zu",
                                      stored.size, size));
}

/* Narrow types are stored in wide fields: one element, or one byte of packed ones, in each. */
static Bytes narrowed(Arena *arena, ElementType type, const void *items, size_t count,
                      size_t item_size)
{
    size_t width = MAX(element_bits(type) / 8, 1);
    uint8_t *bytes = arena_alloc(arena, count, width);
    for (size_t i = 0; bytes && i < count; i++)
        memcpy(bytes + i * width, (const uint8_t *)items + i * item_size, width);
    return (Bytes){bytes, count * width};
}

static Bytes typed_data(Arena *arena, ElementType type, const Onnx__TensorProto *proto)
{
    switch (type) {
    case ELEMENT_FLOAT:
    case ELEMENT_COMPLEX64:
        return (Bytes){(const uint8_t *)proto->float_data, proto->n_float_data * sizeof(float)};
    case ELEMENT_DOUBLE:
    case ELEMENT_COMPLEX128:
        return (Bytes){(const uint8_t *)proto->double_data, proto->n_double_data * sizeof(double)};
    case ELEMENT_INT64:
        return (Bytes){(const uint8_t *)proto->int64_data, proto->n_int64_data * sizeof(int64_t)};
    case ELEMENT_UINT32:
    case ELEMENT_UINT64:
        return narrowed(arena, type, proto->uint64_data, proto->n_uint64_data, sizeof(uint64_t));
    default:
        return narrowed(arena, type, proto->int32_data, proto->n_int32_data, sizeof(int32_t));
    }
}

static void read_strings(Tensor *tensor, Arena *arena, const Onnx__TensorProto *proto)
{
    if (proto->n_string_data != tensor->count) {
        mark_bad(tensor, arena_printf(arena, "holds %zu strings where its shape needs %zu",
                                      proto->n_string_data, tensor->count));
        return;
    }
    Bytes *strings = ARENA_ARRAY(arena, Bytes, tensor->count);
    for (size_t i = 0; strings && i < tensor->count; i++)
        strings[i] = (Bytes){proto->string_data[i].data, proto->string_data[i].len};
    tensor->strings = strings;
}

static bool is_external(const Onnx__TensorProto *proto)
{
    return proto && proto->has_data_location &&
           proto->data_location == ONNX__TENSOR_PROTO__DATA_LOCATION__EXTERNAL;
}

static void read_payload(Tensor *tensor, Reader *reader, const Onnx__TensorProto *proto)
{
    Arena *arena = reader->arena;
    size_t size;
    if (!tensor_measure(&tensor->count, &size, tensor->type, tensor->rank, tensor->dims))
        mark_bad(tensor, "has a negative or impossibly large size");
    else if (tensor->type == ELEMENT_STRING)
        read_strings(tensor, arena, proto);
    else if (element_bits(tensor->type) == 0)
        mark_bad(tensor, arena_printf(arena, "has the unknown element type %d", proto->data_type));
    else if (is_external(proto))
        read_side_file(tensor, reader, proto, size);
    else if (proto->has_raw_data)
        use_bytes(tensor, arena, (Bytes){proto->raw_data.data, proto->raw_data.len}, size);
    else
        use_bytes(tensor, arena, typed_data(arena, tensor->type, proto), size);
}

Status read_tensor(const Tensor **tensor, Reader *reader, const Onnx__TensorProto *proto,
                   Error *error)
{
    TRY(require_rank(proto->n_dims, error));
    Tensor read = {.type = (ElementType)proto->data_type,
                   .rank = proto->n_dims,
                   .dims = proto->dims,
                   .mapping = reader->file,
                   .origin = proto};
    read_payload(&read, reader, proto);
    *tensor = arena_copy(reader->arena, &read, 1, sizeof read);
    return arena_status(reader->arena, error);
}

Status read_sparse_tensor(const Tensor **tensor, Reader *reader,
                          const Onnx__SparseTensorProto *proto, Error *error)
{
    TRY(require_rank(proto->n_dims, error));
    if (!proto->values)
        return fail(error, STATUS_INVALID, "has a sparse tensor without values");
    if (is_external(proto->values) || is_external(proto->indices))
        return fail(error, STATUS_UNSUPPORTED, "keeps a sparse tensor in a side file");
    Tensor read = {.type = (ElementType)proto->values->data_type,
                   .rank = proto->n_dims,
                   .dims = proto->dims,
                   .state = TENSOR_SPARSE,
                   .fault = "is sparse",
                   .origin = proto};
    size_t size;
    if (!tensor_measure(&read.count, &size, read.type, read.rank, read.dims))
        return fail(error, STATUS_INVALID, "has a sparse tensor of impossible size");
    *tensor = arena_copy(reader->arena, &read, 1, sizeof read);
    return arena_status(reader->arena, error);
}

static Status decode_lone_tensor(const Tensor **tensor, const char **name, Arena *arena,
                                 Reader *reader, Bytes bytes, Error *error)
{
    ProtobufCMessage *message;
    TRY(wire_unpack(&message, reader->arena, &onnx__tensor_proto__descriptor, bytes, NULL, error));
    const Onnx__TensorProto *proto = (const Onnx__TensorProto *)message;
    const Tensor *mapped;
    TRY(read_tensor(&mapped, reader, proto, error));
    if (mapped->state != TENSOR_SOUND)
        return fail(error, STATUS_INVALID, "the tensor %s", mapped->fault);
    *tensor = tensor_copy(arena, mapped);
    *name = arena_strdup(arena, or_empty(proto->name));
    return arena_status(arena, error);
}

Status tensor_read(const Tensor **tensor, const char **name, Arena *arena, const char *path,
                   Error *error)
{
    Mapping file;
    TRY(mapping_open(&file, path, error));
    Reader reader = {0};
    reader.arena = &reader.scratch;
    Status status = decode_lone_tensor(tensor, name, arena, &reader, file.bytes, error);
    arena_free(&reader.scratch);
    mapping_close(&file);
    return status == STATUS_OK ? status : error_prefix(error, "%s", path);
}

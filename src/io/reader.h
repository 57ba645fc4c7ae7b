/* From protobuf-c's messages to the IR. */
#ifndef IO_READER_H
#define IO_READER_H

#include "io/wire.h"
#include "ir/model.h"

enum {
    NODE_OVERLOAD_FIELD = 8,
    FUNCTION_DEFAULTS_FIELD = 11,
    FUNCTION_OVERLOAD_FIELD = 13,
};

typedef struct Scope Scope;

typedef struct {
    Arena *arena;
    Model *model;        /* NULL for a lone tensor */
    const Mapping *file; /* the model's, or NULL */
    Arena scratch;       /* freed once the model is read */
    Table side_files;    /* by location */
    Scope *scope;        /* the names of the graph being read */
} Reader;

Status read_tensor(const Tensor **tensor, Reader *reader, const Onnx__TensorProto *proto,
                   Error *error);
Status read_sparse_tensor(const Tensor **tensor, Reader *reader,
                          const Onnx__SparseTensorProto *proto, Error *error);
/* Points the tensor at its `size` bytes in a side file, or marks it with the reason why not. */
void read_side_file(Tensor *tensor, Reader *reader, const Onnx__TensorProto *proto, size_t size);
Status read_type(const Type **type, Arena *arena, const Onnx__TypeProto *proto, Error *error);
Status read_attribute(Attribute *attribute, Reader *reader, const Onnx__AttributeProto *proto,
                      Error *error);
Status read_graph(Graph **graph, Reader *reader, const Onnx__GraphProto *proto, Error *error);
Status read_function_body(Graph **body, Reader *reader, const Onnx__FunctionProto *proto,
                          Error *error);

static inline const char *or_empty(const char *string)
{
    return string ? string : "";
}

static inline const char *plain_domain(const char *domain)
{
    return !domain || same_string(domain, "ai.onnx") ? "" : domain;
}

static inline const char *read_newer_string(Arena *arena, const ProtobufCMessage *message,
                                            unsigned number)
{
    Bytes string;
    if (!wire_find_field(&string, arena, message, number, 0))
        return "";
    return arena_strndup(arena, (const char *)string.data, string.size);
}

static inline Status require_rank(size_t rank, Error *error)
{
    if (rank <= MAX_RANK)
        return STATUS_OK;
    return fail(error, STATUS_UNSUPPORTED, "has a tensor of rank %zu, past the limit of %d", rank,
                MAX_RANK);
}

#endif

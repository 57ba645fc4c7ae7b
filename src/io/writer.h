/*
 * From the IR to protobuf-c's messages. Each message starts as a copy of its origin, so whatever
 * the IR does not model is kept. Payloads are pointed at, not copied.
 */
#ifndef IO_WRITER_H
#define IO_WRITER_H

#include "io/wire.h"
#include "ir/model.h"

typedef struct {
    const Tensor *tensor;
    Value *value; /* of an initializer */
    Onnx__TensorProto *proto;
} StoredTensor;

/* When its arena fails, the messages are incomplete and must not be packed. */
typedef struct {
    Arena arena;
    VECTOR(StoredTensor) tensors; /* with payloads inside, until they are marked as external */
} Writer;

Onnx__ModelProto *write_model(Writer *writer, const Model *model);
Onnx__GraphProto *write_graph(Writer *writer, const Graph *graph);
Onnx__NodeProto **write_nodes(Writer *writer, const Graph *graph);
Onnx__AttributeProto *write_attribute(Writer *writer, const Attribute *attribute);
Onnx__TypeProto *write_type(Writer *writer, const Type *type);
/* `value` is NULL for a tensor in an attribute. */
Onnx__TensorProto *write_tensor(Writer *writer, const Tensor *tensor, Value *value);
Onnx__SparseTensorProto *write_sparse_tensor(Writer *writer, const Tensor *tensor,
                                             const Value *value);
void mark_external(Writer *writer, const StoredTensor *stored, const char *location,
                   uint64_t offset);

/* A copy of `origin`, or a blank message when that is NULL or of another kind. */
static inline void *message_from(Writer *writer, const ProtobufCMessageDescriptor *descriptor,
                                 const void *origin)
{
    if (origin && ((const ProtobufCMessage *)origin)->descriptor == descriptor)
        return arena_copy(&writer->arena, origin, 1, descriptor->sizeof_message);
    void *message = arena_alloc(&writer->arena, 1, descriptor->sizeof_message);
    if (message)
        protobuf_c_message_init(descriptor, message);
    return message;
}

/* A field that was absent stays absent while it is empty. */
static inline void set_string(char **field, const char *string)
{
    if (*string || *field)
        *field = (char *)string;
}

/* Keeps the file's spelling of ONNX's own domain. */
static inline void set_domain(char **field, const char *domain)
{
    if (*domain || !*field || !same_string(*field, "ai.onnx"))
        set_string(field, domain);
}

#endif

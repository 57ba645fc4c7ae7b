#include "io/writer.h"

static ProtobufCBinaryData binary(Bytes bytes)
{
    return (ProtobufCBinaryData){bytes.size, (uint8_t *)bytes.data};
}

static void write_single(Writer *writer, Onnx__AttributeProto *proto, const Attribute *attribute)
{
    switch (attribute->kind) {
    case ATTRIBUTE_FLOAT:
        proto->has_f = true;
        proto->f = attribute->real;
        break;
    case ATTRIBUTE_INT:
        proto->has_i = true;
        proto->i = attribute->integer;
        break;
    case ATTRIBUTE_STRING:
        proto->has_s = true;
        proto->s = binary(attribute->string);
        break;
    case ATTRIBUTE_TENSOR:
        if (attribute->tensor->state == TENSOR_SPARSE) {
            proto->type = ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__SPARSE_TENSOR;
            proto->sparse_tensor = write_sparse_tensor(writer, attribute->tensor, NULL);
        } else {
            proto->t = write_tensor(writer, attribute->tensor, NULL);
        }
        break;
    case ATTRIBUTE_GRAPH:
        proto->g = write_graph(writer, attribute->graph);
        break;
    default:
        proto->tp = write_type(writer, attribute->type);
    }
}

static void write_list(Writer *writer, Onnx__AttributeProto *proto, const Attribute *attribute)
{
    size_t count = attribute->count;
    switch (attribute->kind) {
    case ATTRIBUTE_FLOATS:
        proto->n_floats = count;
        proto->floats = (float *)attribute->reals;
        break;
    case ATTRIBUTE_INTS:
        proto->n_ints = count;
        proto->ints = (int64_t *)attribute->integers;
        break;
    case ATTRIBUTE_STRINGS:
        proto->n_strings = count;
        proto->strings = ARENA_ARRAY(&writer->arena, ProtobufCBinaryData, count);
        for (size_t i = 0; proto->strings && i < count; i++)
            proto->strings[i] = binary(attribute->strings[i]);
        break;
    case ATTRIBUTE_TENSORS:
        proto->n_tensors = count;
        proto->tensors = ARENA_ARRAY(&writer->arena, Onnx__TensorProto *, count);
        for (size_t i = 0; proto->tensors && i < count; i++)
            proto->tensors[i] = write_tensor(writer, attribute->tensors[i], NULL);
        break;
    default:
        proto->n_graphs = count;
        proto->graphs = ARENA_ARRAY(&writer->arena, Onnx__GraphProto *, count);
        for (size_t i = 0; proto->graphs && i < count; i++)
            proto->graphs[i] = write_graph(writer, attribute->graphs[i]);
    }
}

Onnx__AttributeProto *write_attribute(Writer *writer, const Attribute *attribute)
{
    Onnx__AttributeProto *proto =
        message_from(writer, &onnx__attribute_proto__descriptor, attribute->origin);
    if (!proto)
        return NULL;
    set_string(&proto->name, attribute->name);
    proto->ref_attr_name = (char *)attribute->reference;
    if (attribute->kind == ATTRIBUTE_OPAQUE)
        return proto;
    proto->has_type = true;
    proto->type = (Onnx__AttributeProto__AttributeType)attribute->kind;
    if (attribute->reference)
        return proto;
    if (attribute->kind >= ATTRIBUTE_FLOATS && attribute->kind <= ATTRIBUTE_GRAPHS)
        write_list(writer, proto, attribute);
    else
        write_single(writer, proto, attribute);
    return proto;
}

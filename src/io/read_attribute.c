#include "io/reader.h"

/* The oldest exporters did not state the kind. */
static AttributeKind kind_by_contents(const Onnx__AttributeProto *proto)
{
    const bool is_present[] = {
        [ATTRIBUTE_FLOAT] = proto->has_f,       [ATTRIBUTE_INT] = proto->has_i,
        [ATTRIBUTE_STRING] = proto->has_s,      [ATTRIBUTE_TENSOR] = proto->t,
        [ATTRIBUTE_GRAPH] = proto->g,           [ATTRIBUTE_FLOATS] = proto->n_floats,
        [ATTRIBUTE_INTS] = proto->n_ints,       [ATTRIBUTE_STRINGS] = proto->n_strings,
        [ATTRIBUTE_TENSORS] = proto->n_tensors, [ATTRIBUTE_GRAPHS] = proto->n_graphs,
    };
    for (size_t kind = 0; kind < COUNT_OF(is_present); kind++)
        if (is_present[kind])
            return (AttributeKind)kind;
    return ATTRIBUTE_OPAQUE;
}

static Bytes terminated(Arena *arena, ProtobufCBinaryData string)
{
    return (Bytes){(const uint8_t *)arena_strndup(arena, (const char *)string.data, string.len),
                   string.len};
}

static void read_strings(Attribute *attribute, Arena *arena, const Onnx__AttributeProto *proto)
{
    Bytes *strings = ARENA_ARRAY(arena, Bytes, proto->n_strings);
    for (size_t i = 0; strings && i < proto->n_strings; i++)
        strings[i] = terminated(arena, proto->strings[i]);
    attribute->strings = strings;
    attribute->count = proto->n_strings;
}

static Status read_tensors(Attribute *attribute, Reader *reader, const Onnx__AttributeProto *proto,
                           Error *error)
{
    const Tensor **tensors = ARENA_ARRAY(reader->arena, const Tensor *, proto->n_tensors);
    for (size_t i = 0; tensors && i < proto->n_tensors; i++)
        TRY(read_tensor(&tensors[i], reader, proto->tensors[i], error));
    attribute->tensors = tensors;
    attribute->count = proto->n_tensors;
    return STATUS_OK;
}

static Status read_graphs(Attribute *attribute, Reader *reader, const Onnx__AttributeProto *proto,
                          Error *error)
{
    Graph **graphs = ARENA_ARRAY(reader->arena, Graph *, proto->n_graphs);
    for (size_t i = 0; graphs && i < proto->n_graphs; i++)
        TRY(read_graph(&graphs[i], reader, proto->graphs[i], error));
    attribute->graphs = graphs;
    attribute->count = proto->n_graphs;
    return STATUS_OK;
}

static Status read_contents(Attribute *attribute, Reader *reader, const Onnx__AttributeProto *proto,
                            Error *error)
{
    switch (attribute->kind) {
    case ATTRIBUTE_FLOAT:
        attribute->real = proto->f;
        return STATUS_OK;
    case ATTRIBUTE_INT:
        attribute->integer = proto->i;
        return STATUS_OK;
    case ATTRIBUTE_STRING:
        attribute->string = terminated(reader->arena, proto->s);
        return STATUS_OK;
    case ATTRIBUTE_FLOATS:
        attribute->reals = proto->floats;
        attribute->count = proto->n_floats;
        return STATUS_OK;
    case ATTRIBUTE_INTS:
        attribute->integers = proto->ints;
        attribute->count = proto->n_ints;
        return STATUS_OK;
    case ATTRIBUTE_STRINGS:
        read_strings(attribute, reader->arena, proto);
        return STATUS_OK;
    case ATTRIBUTE_TENSOR:
        return proto->t ? read_tensor(&attribute->tensor, reader, proto->t, error) : STATUS_OK;
    case ATTRIBUTE_GRAPH:
        return proto->g ? read_graph(&attribute->graph, reader, proto->g, error) : STATUS_OK;
    case ATTRIBUTE_TYPE:
        return read_type(&attribute->type, reader->arena, proto->tp, error);
    case ATTRIBUTE_TENSORS:
        return read_tensors(attribute, reader, proto, error);
    case ATTRIBUTE_GRAPHS:
        return read_graphs(attribute, reader, proto, error);
    default:
        attribute->kind = ATTRIBUTE_OPAQUE;
        return STATUS_OK;
    }
}

static bool lacks_contents(const Attribute *attribute)
{
    return (attribute->kind == ATTRIBUTE_TENSOR && !attribute->tensor) ||
           (attribute->kind == ATTRIBUTE_GRAPH && !attribute->graph) ||
           (attribute->kind == ATTRIBUTE_TYPE && !attribute->type);
}

Status read_attribute(Attribute *attribute, Reader *reader, const Onnx__AttributeProto *proto,
                      Error *error)
{
    *attribute = (Attribute){.name = or_empty(proto->name), .origin = proto};
    attribute->kind = proto->type ? (AttributeKind)proto->type : kind_by_contents(proto);
    if (*or_empty(proto->ref_attr_name))
        attribute->reference = proto->ref_attr_name;
    if (proto->type == ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__SPARSE_TENSOR &&
        proto->sparse_tensor) {
        attribute->kind = ATTRIBUTE_TENSOR;
        return read_sparse_tensor(&attribute->tensor, reader, proto->sparse_tensor, error);
    }
    TRY(read_contents(attribute, reader, proto, error));
    if (!attribute->reference && lacks_contents(attribute))
        attribute->kind = ATTRIBUTE_OPAQUE;
    return arena_status(reader->arena, error);
}

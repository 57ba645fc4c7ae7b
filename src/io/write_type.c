#include "io/writer.h"

static Onnx__TensorShapeProto__Dimension *write_dimension(Writer *writer, const Dimension *size)
{
    Onnx__TensorShapeProto__Dimension *proto =
        message_from(writer, &onnx__tensor_shape_proto__dimension__descriptor, size->origin);
    if (!proto)
        return NULL;
    proto->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE__NOT_SET;
    if (size->has_value) {
        proto->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE;
        proto->dim_value = size->value;
    } else if (size->name) {
        proto->value_case = ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM;
        proto->dim_param = (char *)size->name;
    }
    return proto;
}

static Onnx__TensorShapeProto *write_shape(Writer *writer, const Type *type, const void *origin)
{
    if (!type->has_shape)
        return NULL;
    Onnx__TensorShapeProto *proto =
        message_from(writer, &onnx__tensor_shape_proto__descriptor, origin);
    if (!proto)
        return NULL;
    proto->n_dim = type->rank;
    proto->dim = ARENA_ARRAY(&writer->arena, Onnx__TensorShapeProto__Dimension *, type->rank);
    for (size_t i = 0; proto->dim && i < type->rank; i++)
        proto->dim[i] = write_dimension(writer, &type->dims[i]);
    return proto;
}

static void write_tensor_type(Writer *writer, Onnx__TypeProto *proto, const Type *type,
                              const void *origin)
{
    Onnx__TypeProto__Tensor *tensor =
        message_from(writer, &onnx__type_proto__tensor__descriptor, origin);
    if (!tensor)
        return;
    tensor->has_elem_type |= type->element != ELEMENT_UNDEFINED;
    tensor->elem_type = (int32_t)type->element;
    tensor->shape = write_shape(writer, type, tensor->shape);
    proto->value_case = ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE;
    proto->tensor_type = tensor;
}

static void write_sparse_type(Writer *writer, Onnx__TypeProto *proto, const Type *type,
                              const void *origin)
{
    Onnx__TypeProto__SparseTensor *sparse =
        message_from(writer, &onnx__type_proto__sparse_tensor__descriptor, origin);
    if (!sparse)
        return;
    sparse->has_elem_type = true;
    sparse->elem_type = (int32_t)type->element;
    sparse->shape = write_shape(writer, type, sparse->shape);
    proto->value_case = ONNX__TYPE_PROTO__VALUE_SPARSE_TENSOR_TYPE;
    proto->sparse_tensor_type = sparse;
}

static void write_container_type(Writer *writer, Onnx__TypeProto *proto, const Type *type,
                                 const void *origin)
{
    Onnx__TypeProto *item = write_type(writer, type->item);
    if (type->kind == TYPE_SEQUENCE) {
        proto->value_case = ONNX__TYPE_PROTO__VALUE_SEQUENCE_TYPE;
        proto->sequence_type =
            message_from(writer, &onnx__type_proto__sequence__descriptor, origin);
        if (proto->sequence_type)
            proto->sequence_type->elem_type = item;
    } else if (type->kind == TYPE_OPTIONAL) {
        proto->value_case = ONNX__TYPE_PROTO__VALUE_OPTIONAL_TYPE;
        proto->optional_type =
            message_from(writer, &onnx__type_proto__optional__descriptor, origin);
        if (proto->optional_type)
            proto->optional_type->elem_type = item;
    } else {
        proto->value_case = ONNX__TYPE_PROTO__VALUE_MAP_TYPE;
        proto->map_type = message_from(writer, &onnx__type_proto__map__descriptor, origin);
        if (!proto->map_type)
            return;
        proto->map_type->has_key_type = true;
        proto->map_type->key_type = (int32_t)type->element;
        proto->map_type->value_type = item;
    }
}

Onnx__TypeProto *write_type(Writer *writer, const Type *type)
{
    Onnx__TypeProto *proto =
        type ? message_from(writer, &onnx__type_proto__descriptor, type->origin) : NULL;
    if (!proto)
        return NULL;
    /* Every member of the union is a message. */
    const void *origin = proto->value_case ? proto->tensor_type : NULL;
    if (type->kind == TYPE_TENSOR)
        write_tensor_type(writer, proto, type, origin);
    else if (type->kind == TYPE_SPARSE_TENSOR)
        write_sparse_type(writer, proto, type, origin);
    else if (type->kind != TYPE_UNKNOWN)
        write_container_type(writer, proto, type, origin);
    return proto;
}

#include "io/reader.h"

static Status read_shape(Type *type, Arena *arena, const Onnx__TensorShapeProto *shape,
                         Error *error)
{
    if (!shape)
        return STATUS_OK;
    TRY(require_rank(shape->n_dim, error));
    type->has_shape = true;
    type->rank = shape->n_dim;
    type->dims = ARENA_ARRAY(arena, Dimension, shape->n_dim);
    if (!type->dims)
        return fail_memory(error);
    for (size_t i = 0; i < shape->n_dim; i++) {
        const Onnx__TensorShapeProto__Dimension *size = shape->dim[i];
        type->dims[i].origin = size;
        if (size->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE) {
            type->dims[i].has_value = true;
            type->dims[i].value = size->dim_value;
        } else if (size->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM) {
            type->dims[i].name = size->dim_param;
        }
    }
    return STATUS_OK;
}

Status read_type(const Type **type, Arena *arena, const Onnx__TypeProto *proto, Error *error)
{
    *type = NULL;
    if (!proto)
        return STATUS_OK;
    Type *read = ARENA_NEW(arena, Type);
    if (!read)
        return fail_memory(error);
    *type = read;
    read->origin = proto;
    switch (proto->value_case) {
    case ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE:
        read->kind = TYPE_TENSOR;
        read->element = (ElementType)proto->tensor_type->elem_type;
        return read_shape(read, arena, proto->tensor_type->shape, error);
    case ONNX__TYPE_PROTO__VALUE_SPARSE_TENSOR_TYPE:
        read->kind = TYPE_SPARSE_TENSOR;
        read->element = (ElementType)proto->sparse_tensor_type->elem_type;
        return read_shape(read, arena, proto->sparse_tensor_type->shape, error);
    case ONNX__TYPE_PROTO__VALUE_SEQUENCE_TYPE:
        read->kind = TYPE_SEQUENCE;
        return read_type(&read->item, arena, proto->sequence_type->elem_type, error);
    case ONNX__TYPE_PROTO__VALUE_OPTIONAL_TYPE:
        read->kind = TYPE_OPTIONAL;
        return read_type(&read->item, arena, proto->optional_type->elem_type, error);
    case ONNX__TYPE_PROTO__VALUE_MAP_TYPE:
        read->kind = TYPE_MAP;
        read->element = (ElementType)proto->map_type->key_type;
        return read_type(&read->item, arena, proto->map_type->value_type, error);
    default:
        return STATUS_OK;
    }
}

#include "quant/ort/site.h"

#include "ir/attribute.h"
#include "ir/edit.h"

Value *build_channels_last(const Builder *builder, Value *value, size_t rank)
{
    int64_t order[MAX_RANK] = {0};
    for (size_t axis = 1; axis < rank; axis++)
        order[axis] = axis + 1 < rank ? (int64_t)axis + 1 : 1;
    Value *moved = BUILD(builder, "Transpose", value);
    node_set_ints(producer_of(moved), "perm", order, rank);
    return moved;
}

Value *build_channels_first(const Builder *builder, Value *value, size_t rank, size_t channel_axes)
{
    int64_t order[MAX_RANK] = {0};
    for (size_t axis = 1; axis < rank; axis++)
        order[axis] =
            (int64_t)(axis <= channel_axes ? axis + rank - 1 - channel_axes : axis - channel_axes);
    Value *moved = BUILD(builder, "Transpose", value);
    node_set_ints(producer_of(moved), "perm", order, rank);
    return moved;
}

Value *build_integer_map(const Site *site, const Builder *builder, Value *integers, Value *shape)
{
    Value *map = BUILD(builder, "Reshape", integers, shape);
    value_declare(
        map, type_tensor(&site->model->arena, site->recipe->options->activation, MAP_RANK, NULL));
    return map;
}

Node *build_like(const Builder *builder, const Node *original)
{
    Node *node = build_node(builder, original->op_type, original->inputs, original->input_count);
    node_set_operator(node, original->domain, original->op_type);
    for (size_t i = 0; i < original->attributes.count; i++)
        node_set_attribute(node, original->attributes.items[i]);
    return node;
}

void value_take_over(Value *heir, Value *built)
{
    node_set_output(producer_of(built), 0, heir);
    value_remove(built);
}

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

void build_channels_first(const Builder *builder, Value *output, Value *value, size_t rank,
                          size_t channel_axes)
{
    int64_t order[MAX_RANK] = {0};
    for (size_t axis = 1; axis < rank; axis++)
        order[axis] =
            (int64_t)(axis <= channel_axes ? axis + rank - 1 - channel_axes : axis - channel_axes);
    Node *node = build_node(builder, "Transpose", VALUES(value));
    node_set_ints(node, "perm", order, rank);
    node_set_output(node, 0, output);
}

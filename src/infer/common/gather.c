/* Operators that pick or place elements by index. */
#include <inttypes.h>

#include "infer/common/rules.h"
#include "infer/engine/contents.h"

/* Whether the indices are a few constants that all lie on an axis of known size. */
static bool check_indices(Inference *in, const Expr *axis_size)
{
    const Tensor *indices = infer_constant(in, 1);
    int64_t size;
    if (!indices || indices->count > MAX_ELEMENTS || !expr_number(&size, axis_size) || size < 0)
        return false;
    for (size_t i = 0; i < indices->count; i++) {
        int64_t index = tensor_int(indices, i);
        if (index < -size || index >= size) {
            infer_conflict(in, "has the index %" PRId64 " for an axis of size %" PRId64, index,
                           size);
            return false;
        }
    }
    return true;
}

static void gather_contents(Inference *in, size_t axis)
{
    Contents source, picked = {0};
    if (!infer_output_is_small(in, 0) || !infer_contents(&source, in, 0) || source.count == 0)
        return;
    const Fact *data = infer_input(in, 0);
    const Tensor *indices = infer_constant(in, 1);
    int64_t size = expr_least(data->dims[axis]);
    size_t inner = (size_t)view_of(data).strides[axis];
    for (size_t row = 0; row < source.count; row += (size_t)size * inner) {
        for (size_t i = 0; i < indices->count && picked.count + inner <= MAX_ELEMENTS; i++) {
            size_t index = (size_t)((tensor_int(indices, i) + size) % size);
            memcpy(picked.items + picked.count, source.items + row + index * inner,
                   inner * sizeof(Ratio));
            picked.count += inner;
        }
    }
    infer_output_contents(in, 0, &picked);
}

void infer_gather(Inference *in)
{
    Shape data = infer_shape(in, 0), indices = infer_shape(in, 1), shape = shape_scalar();
    size_t axis = 0;
    bool is_valid =
        data.has_rank && infer_axis(&axis, in, node_int(in->node, "axis", 0), data.rank);
    shape_extend(&shape, &data, 0, axis);
    shape_extend(&shape, &indices, 0, indices.rank);
    shape_extend(&shape, &data, axis + 1, data.rank);
    infer_output(in, 0, infer_element(in, 0), &shape);
    if (is_valid && check_indices(in, data.dims[axis]))
        gather_contents(in, axis);
}

void infer_gather_elements(Inference *in)
{
    const Fact *data = infer_input(in, 0);
    Shape shape = data->has_rank ? infer_ranked(in, 1, data->rank) : infer_shape(in, 1);
    infer_output(in, 0, data->element, &shape);
}

static Shape gathered_slices(Inference *in)
{
    Shape data = infer_shape(in, 0), shape = infer_shape(in, 1);
    int64_t depth, batch_axes = node_int(in->node, "batch_dims", 0);
    if (!data.has_rank || shape.rank == 0 || !expr_number(&depth, shape.dims[shape.rank - 1]))
        return (Shape){0};
    if (batch_axes < 0 || depth < 0 || depth > (int64_t)data.rank - batch_axes) {
        infer_conflict(in, "has indices into more axes than the %zu of its data", data.rank);
        return (Shape){0};
    }
    shape_remove(&shape, shape.rank - 1);
    shape_extend(&shape, &data, (size_t)(batch_axes + depth), data.rank);
    return shape;
}

void infer_gather_nd(Inference *in)
{
    Shape shape = gathered_slices(in);
    infer_output(in, 0, infer_element(in, 0), &shape);
}

void infer_scatter(Inference *in)
{
    infer_output_like(in, 0, 0);
}

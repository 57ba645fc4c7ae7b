/* For each kind of operator, the axes along which it treats the elements apart. */
#include "passes/device/batch_flow.h"

#include "ir/opsets.h"
#include "passes/device/batch_passage.h"

static bool elementwise(const Passage *at)
{
    for (size_t i = 0; i < at->node->input_count; i++)
        if (!batch_broadcasts(at, i))
            return false;
    return batch_leaves_at(at, at->result->rank - (at->input->rank - at->place.axis));
}

static bool per_image(const Passage *at)
{
    /* The indices that a MaxPool may give out count through the whole batch. */
    return batch_is_only_in_data(at) && at->place.axis == 0 && !node_output(at->node, 1) &&
           batch_stays(at);
}

static bool matrix_product(const Passage *at)
{
    size_t from_end = at->input->rank - at->place.axis;
    if (passage_fact(at, 0)->rank < 2 || passage_fact(at, 1)->rank < 2)
        return false;
    if (from_end > 2)
        return elementwise(at);
    return from_end == 2 && batch_is_only_in_data(at) && batch_leaves_at(at, at->result->rank - 2);
}

static bool gemm(const Passage *at)
{
    return at->first == 0 && at->place.axis == 0 && !node_int(at->node, "transA", 0) &&
           !passage_place(at, 1).is_batched && batch_broadcasts(at, 2) && batch_stays(at);
}

static bool along_first_axis(const Passage *at)
{
    return batch_is_only_in_data(at) && batch_avoids_axis(at, 0) && batch_stays(at);
}

static bool along_last_axis(const Passage *at)
{
    return batch_is_only_in_data(at) && batch_avoids_axis(at, -1) && batch_stays(at);
}

static bool from_axis_on(const Passage *at, int64_t fallback)
{
    return batch_is_only_in_data(at) && batch_avoids_axis(at, fallback) &&
           passage_axis(at, fallback) > at->place.axis && batch_stays(at);
}

static bool layer_norm(const Passage *at)
{
    return from_axis_on(at, -1) && elementwise(at);
}

static bool softmax(const Passage *at)
{
    return node_opset(at->node) < ONE_AXIS_SOFTMAX_OPSET ? from_axis_on(at, 1)
                                                         : along_last_axis(at);
}

static bool conversion(const Passage *at)
{
    size_t scales;
    return batch_is_only_in_data(at) && fact_static_count(&scales, passage_fact(at, 1)) &&
           (scales == 1 || (passage_fact(at, 1)->rank == 1 && batch_avoids_axis(at, 1))) &&
           batch_stays(at);
}

static bool side_by_side(const Passage *at)
{
    for (size_t i = 0; i < at->node->input_count; i++)
        if (!batch_joins(at, i, at->place.axis))
            return false;
    return batch_stays(at);
}

/* Concat and GatherElements. */
static bool along_axis_of_all(const Passage *at)
{
    return batch_avoids_axis(at, 0) && side_by_side(at);
}

static bool grid_sample(const Passage *at)
{
    return at->place.axis == 0 && side_by_side(at);
}

static bool transpose(const Passage *at)
{
    Ints order = node_ints(at->node, "perm");
    for (size_t i = 0; i < order.count; i++)
        if (order.items[i] == (int64_t)at->place.axis)
            return batch_leaves_at(at, i);
    return order.count == 0 && batch_leaves_at(at, at->input->rank - 1 - at->place.axis);
}

/* Past a node that drops the axes of the mask, or keeps them all. */
static bool survives(const Passage *at, uint64_t axes)
{
    if (!batch_is_only_in_data(at) || (axes >> at->place.axis & 1))
        return false;
    size_t axis = at->place.axis;
    for (size_t i = 0; i < at->place.axis && at->result->rank < at->input->rank; i++)
        axis -= axes >> i & 1;
    return batch_leaves_at(at, axis);
}

static bool reduction(const Passage *at)
{
    uint64_t axes;
    if (node_has_trait(at->node, OP_RANKS)) {
        size_t axis = passage_axis(at, 0);
        return axis < at->input->rank && batch_avoids_axis(at, 0) &&
               survives(at, UINT64_C(1) << axis);
    }
    return node_axes_mask(&axes, at->flow->facts, at->node, at->input->rank) && survives(at, axes);
}

static bool reshape(const Passage *at)
{
    return batch_is_only_in_data(at) && batch_reshape(at->flow, at->node);
}

static bool flatten(const Passage *at)
{
    return (at->place.axis == 0 && passage_axis(at, 1) == 1 && batch_stays(at)) || reshape(at);
}

static bool squeeze(const Passage *at)
{
    return reduction(at) || reshape(at);
}

static bool unsqueeze(const Passage *at)
{
    uint64_t added;
    if (!batch_is_only_in_data(at) ||
        !node_axes_mask(&added, at->flow->facts, at->node, at->result->rank))
        return false;
    size_t axis = at->place.axis;
    for (size_t i = 0; i <= axis; i++)
        axis += added >> i & 1;
    return batch_leaves_at(at, axis);
}

static bool slice(const Passage *at)
{
    IntOperand axes = int_operand(at->flow->facts, at->node, 3, "axes");
    for (size_t i = 0, axis; i < axes.count; i++)
        if (!fact_axis(&axis, at->input, axes.items[i]) || axis == at->place.axis)
            return false;
    return axes.is_known && axes.count > 0 && batch_is_only_in_data(at) && batch_stays(at);
}

static bool pad(const Passage *at)
{
    IntOperand pads = int_operand(at->flow->facts, at->node, 1, "pads");
    size_t rank = at->input->rank, axis = at->place.axis;
    return batch_is_only_in_data(at) && !node_input(at->node, 3) && pads.is_known &&
           pads.count == 2 * rank && pads.items[axis] == 0 && pads.items[rank + axis] == 0 &&
           batch_stays(at);
}

static bool keeps_size(const Passage *at, size_t axis)
{
    return batch_is_only_in_data(at) && axis < at->result->rank &&
           expr_equal(at->input->dims[at->place.axis], at->result->dims[axis]) == ANSWER_YES &&
           batch_leaves_at(at, axis);
}

static bool tile(const Passage *at)
{
    return keeps_size(at, at->place.axis);
}

static bool expand(const Passage *at)
{
    size_t axis = at->place.axis + at->result->rank - at->input->rank;
    return keeps_size(at, axis) && batch_retarget(at->flow, at->node, 1, axis);
}

static bool resize(const Passage *at)
{
    enum { SIZES = 3 };
    const Node *node = at->node;
    if (at->place.axis > 0 || !keeps_size(at, 0) || node_attribute(node, "axes") ||
        !same_string(node_string(node, "keep_aspect_ratio_policy", "stretch"), "stretch"))
        return false;
    if (node_input(node, SIZES) && fact_is_empty(passage_fact(at, SIZES)) != ANSWER_YES)
        return batch_retarget(at->flow, at->node, SIZES, 0);
    const Tensor *scales = passage_fact(at, node_input(node, 2) ? 2 : 1)->constant;
    return tensor_is_readable(scales) && scales->count > 0 && tensor_real(scales, 0) == 1;
}

static bool gather(const Passage *at)
{
    size_t axis = passage_axis(at, 0), own = at->place.axis;
    if (axis == SIZE_MAX || !batch_is_alone(at))
        return false;
    if (at->first == 1)
        return batch_leaves_at(at, axis + own);
    return axis != own &&
           batch_leaves_at(at, own < axis ? own : own + at->result->rank - at->input->rank);
}

static bool recurrent(const Passage *at)
{
    enum { LENGTHS = 4, HIDDEN = 5, CELL = 6 };
    Node *node = at->node;
    if (at->first != 0 || at->place.axis != 1 || node_int(node, "layout", 0) ||
        node_input(node, LENGTHS))
        return false;
    for (size_t i = 1; i < node->input_count; i++)
        if (node->inputs[i] &&
            (i == HIDDEN || i == CELL ? !batch_joins(at, i, 1) : passage_place(at, i).is_batched))
            return false;
    batch_leaves_at(at, 1);
    if (node_output(node, 0))
        at->flow->places[node->outputs[0]->id].axis = 2;
    return true;
}

static bool shape(const Passage *at)
{
    return batch_keep_shape(at->flow, at->node);
}

static const struct {
    const char *op_type;
    bool (*passes)(const Passage *at);
} rules[] = {
    {"AveragePool", per_image},
    {"BatchNormalization", per_image},
    {"Concat", along_axis_of_all},
    {"Conv", per_image},
    {"ConvTranspose", per_image},
    {"DepthToSpace", per_image},
    {"DequantizeLinear", conversion},
    {"Expand", expand},
    {"Flatten", flatten},
    {"Gather", gather},
    {"GatherElements", along_axis_of_all},
    {"Gemm", gemm},
    {"GlobalAveragePool", per_image},
    {"GlobalMaxPool", per_image},
    {"GridSample", grid_sample},
    {"GroupNormalization", per_image},
    {"InstanceNormalization", per_image},
    {"LRN", per_image},
    {"LayerNormalization", layer_norm},
    {"LogSoftmax", softmax},
    {"LpNormalization", along_last_axis},
    {"MatMul", matrix_product},
    {"MaxPool", per_image},
    {"Pad", pad},
    {"QLinearConv", per_image},
    {"QuantizeLinear", conversion},
    {"RMSNormalization", layer_norm},
    {"Reshape", reshape},
    {"Resize", resize},
    {"Shape", shape},
    {"Slice", slice},
    {"Softmax", softmax},
    {"SpaceToDepth", per_image},
    {"Split", along_first_axis},
    {"Squeeze", squeeze},
    {"Tile", tile},
    {"TopK", along_last_axis},
    {"Transpose", transpose},
    {"Unsqueeze", unsqueeze},
};

bool batch_flow_through(BatchFlow *flow, Node *node)
{
    Passage at = {.flow = flow, .node = node};
    while (at.first < node->input_count && !passage_place(&at, at.first).is_batched)
        at.first++;
    at.place = passage_place(&at, at.first);
    at.input = passage_fact(&at, at.first);
    at.result = fact_of(flow->facts, node_output(node, 0));
    if (!at.place.is_batched || at.place.axis >= at.input->rank)
        return false;
    if (node_has_trait(node, OP_RECURRENT))
        return recurrent(&at);
    if (!node_is_plain(node) || at.result->rank == 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (node_is(node, rules[i].op_type))
            return rules[i].passes(&at);
    if (node_has_trait(node, OP_REDUCES))
        return reduction(&at);
    return node_has_trait(node, OP_ELEMENTWISE) && elementwise(&at);
}

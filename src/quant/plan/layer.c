#include "quant/plan/layer.h"

#include <math.h>

#include "analysis/flow/quantized.h"
#include "infer/op.h"
#include "ir/attribute.h"
#include "ir/query.h"
#include "target/ort_quirks.h"

enum { SCAN_BLOCK = 1024 };

static bool describe_transposed(Layer *layer, int64_t groups)
{
    const Tensor *weight = layer->weight;
    if (weight->rank < 3 || weight->dims[0] % groups != 0)
        return false;
    size_t channels = (size_t)weight->dims[1];
    layer->layout = (WeightLayout){.channels = channels,
                                   .length = weight->count / channels,
                                   .channel_axis = 1,
                                   .taps = weight->count / channels / (size_t)weight->dims[0]};
    layer->is_transposed = true;
    layer->has_scale_axis = groups == 1;
    layer->outputs = channels * (size_t)groups;
    return true;
}

static bool describe_weight(Layer *layer, const Node *node)
{
    int64_t groups = node_int(node, "group", 1);
    if (groups < 1)
        return false;
    if (node_is(node, "ConvTranspose"))
        return describe_transposed(layer, groups);
    if (!weight_layout(&layer->layout, node, layer->weight))
        return false;
    layer->outputs = layer->layout.channels;
    if (node_is(node, "Conv")) {
        layer->groups = (size_t)groups;
        layer->input_axis = AXIS_SECOND;
        layer->has_scale_axis = true;
        return layer->outputs % layer->groups == 0;
    }
    layer->input_axis = node_int(node, "transA", 0) ? AXIS_NONE : AXIS_LAST;
    layer->has_scale_axis = layer->weight->rank == 2;
    return node_float(node, "alpha", 1) == 1;
}

static void describe_bias(Layer *layer, const Node *node)
{
    if (node_is(node, "MatMul") || node_float(node, "beta", 1) != 1)
        return;
    const Tensor *bias = value_constant(node_input(node, 2));
    if (bias && bias->type == ELEMENT_FLOAT && bias->count == layer->outputs && bias->rank > 0 &&
        (size_t)bias->dims[bias->rank - 1] == bias->count)
        layer->bias = bias;
    layer->takes_bias = layer->bias || !node_input(node, 2);
}

bool layer_of(Layer *layer, const Node *node)
{
    *layer = (Layer){.weight = value_constant(node_input(node, 1)), .groups = 1};
    if (!node_has_trait(node, OP_WEIGHTED) || node->domain[0] || !node_input(node, 0) ||
        !node_output(node, 0) || !layer->weight || layer->weight->type != ELEMENT_FLOAT ||
        layer->weight->count == 0 || !describe_weight(layer, node))
        return false;
    layer->depth = layer->layout.length / layer->layout.taps;
    describe_bias(layer, node);
    return true;
}

bool recurrent_layer_of(Layer *layer, const Node *node, size_t index)
{
    const Tensor *weight = value_constant(node_input(node, index));
    if (!node_has_trait(node, OP_RECURRENT) || !weight || weight->type != ELEMENT_FLOAT ||
        weight->rank != 3 || weight->count == 0)
        return false;
    size_t depth = (size_t)weight->dims[2], rows = weight->count / depth;
    *layer = (Layer){.weight = weight,
                     .layout = {.channels = rows,
                                .length = depth,
                                .channel_axis = 1,
                                .has_pairs = true,
                                .taps = 1},
                     .has_scale_axis = true,
                     .outputs = rows,
                     .groups = 1,
                     .depth = depth};
    return true;
}

bool node_is_layer(const Node *node)
{
    return node_is_weighted(node) || node_has_trait(node, OP_RECURRENT) ||
           (node_is(node, "Einsum") && node->input_count == 2);
}

RowPlace layer_row(const Layer *layer, size_t row)
{
    const WeightLayout *layout = &layer->layout;
    if (layer->is_transposed)
        return (RowPlace){row * layout->taps, layout->channels * layout->taps};
    return (RowPlace){weight_index(layout, row, 0),
                      layout->columns ? layout->columns : layout->taps};
}

float *layer_weights(Arena *arena, const Layer *layer)
{
    float *weights = ARENA_ARRAY(arena, float, layer->weight->count);
    if (weights) {
        tensor_read_floats(weights, layer->weight, 0, layer->weight->count);
        tensor_release(layer->weight, 0, layer->weight->count);
    }
    return weights;
}

static bool has_one_data_input(const Node *node)
{
    for (size_t i = 1; i < node->input_count; i++)
        if (node->inputs[i] && node_input_is_data(node, i))
            return false;
    return true;
}

NodeKind node_kind(const Node *node, const Activations *activations)
{
    Layer layer;
    if (node->domain[0] || !node_input(node, 0) || ort_breaks_on_integers(node))
        return KIND_NONE;
    if (layer_of(&layer, node))
        return KIND_LAYER;
    if (recurrent_layer_of(&layer, node, 1) && recurrent_layer_of(&layer, node, 2))
        return KIND_RECURRENT;
    if (!node_output(node, 0))
        return KIND_NONE;
    if (node_is(node, "MatMul"))
        return node_input(node, 1) && !node->inputs[1]->initializer ? KIND_PRODUCT : KIND_NONE;
    if (node_is(node, "Concat"))
        return KIND_JOIN;
    if (node_is(node, "MaxPool") || node_is(node, "Resize"))
        return node_output(node, 1) ? KIND_NONE : KIND_MOVER;
    if (node_is(node, "Pad"))
        return node_input(node, 2) ? KIND_NONE : KIND_MOVER;
    if (node_has_trait(node, OP_MOVES_DATA))
        return has_one_data_input(node) && node_input_is_data(node, 0) ? KIND_MOVER : KIND_NONE;
    const Activation *activation = activation_holding(activations, node);
    if (activation_is_spelled_out(activation))
        return KIND_OTHER;
    if (ort_has_arithmetic_kernel(node) || activation->curve.kind == CURVE_CLIP)
        return KIND_ARITHMETIC;
    bool computes = node_has_trait(node, OP_ELEMENTWISE | OP_REDUCES) || node_is(node, "Softmax");
    return computes && !node_has_trait(node, OP_QUANTIZED) && !node_is(node, "Cast") ? KIND_OTHER
                                                                                     : KIND_NONE;
}

bool node_reads_activation(const Node *node, size_t index)
{
    if (!node_input(node, index))
        return false;
    if (node_is(node, "MatMul"))
        return index == 0 || !node->inputs[1]->initializer;
    if (node_has_trait(node, OP_WEIGHTED) || node_is(node, "Pow"))
        return index == 0;
    return node_input_is_data(node, index);
}

bool node_was_quantized(const Node *node)
{
    const Value *weight = node_is_weighted(node) ? node_operand(node, 1) : NULL;
    return node_integer_weight(node) || (weight && node_is_dequantize(weight->producer) &&
                                         value_fixed_tensor(value_before_rounding(weight)));
}

bool tensor_is_finite(const Tensor *tensor)
{
    bool finite = true;
    float block[SCAN_BLOCK];
    for (size_t first = 0; tensor && first < tensor->count; first += SCAN_BLOCK) {
        size_t count = MIN(tensor->count - first, SCAN_BLOCK);
        tensor_read_floats(block, tensor, first, count);
        for (size_t i = 0; i < count; i++)
            finite &= isfinite(block[i]) != 0;
    }
    if (tensor)
        tensor_release(tensor, 0, tensor->count);
    return finite;
}

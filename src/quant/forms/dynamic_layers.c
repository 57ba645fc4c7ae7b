#include "quant/forms/dynamic_layers.h"

#include "ir/attribute.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "quant/weights/rounding.h"

/* The outputs of a DynamicQuantizeLinear. */
enum { INTEGERS, SCALE, ZERO_POINT, QUANTIZER_OUTPUTS };
/* Older runtimes have ConvInteger only for uint8 weights. */
enum { CONV_ZERO_POINT = 128 };
/* The input of a DynamicQuantizeLSTM at which its scales and zero points begin. */
enum { LSTM_SCALES = 8 };

/* Swaps the last two axes: the kernels want a column for each output. */
static Tensor *transposed(Arena *arena, const Tensor *integers)
{
    size_t rank = integers->rank, rows = (size_t)integers->dims[rank - 2],
           columns = (size_t)integers->dims[rank - 1];
    int64_t dims[MAX_RANK];
    memcpy(dims, integers->dims, rank * sizeof *dims);
    dims[rank - 2] = (int64_t)columns;
    dims[rank - 1] = (int64_t)rows;
    Tensor *result = tensor_new(arena, integers->type, rank, dims);
    uint8_t *bytes = result ? tensor_data(result) : NULL;
    for (size_t first = 0; bytes && first < integers->count; first += rows * columns)
        for (size_t row = 0; row < rows; row++)
            for (size_t column = 0; column < columns; column++)
                bytes[first + column * rows + row] =
                    integers->payload.data[first + row * columns + column];
    return result;
}

static const Tensor *kernel_weight(Arena *arena, const Node *node, Tensor *integers)
{
    if (!node_is(node, "Conv"))
        return node_int(node, "transB", 0) ? transposed(arena, integers) : integers;
    uint8_t *bytes = tensor_data(integers);
    for (size_t i = 0; i < integers->count; i++)
        bytes[i] += CONV_ZERO_POINT;
    integers->type = ELEMENT_UINT8;
    return integers;
}

/* A Conv's scales and bias broadcast as [channels,1,1]. */
static size_t channel_shape(int64_t *dims, const Node *node, const Layer *layer)
{
    size_t rank = node_is(node, "Conv") ? layer->weight->rank - 1 : 1;
    dims[0] = (int64_t)layer->outputs;
    for (size_t i = 1; i < rank; i++)
        dims[i] = 1;
    return rank;
}

static Value *build_channels(const Builder *builder, const char *role, const Tensor *tensor,
                             const Layer *layer)
{
    int64_t dims[MAX_RANK];
    size_t rank = tensor->rank ? channel_shape(dims, builder->before, layer) : 0;
    return build_constant(builder, role,
                          tensor_reshaped(&builder->graph->model->arena, tensor, rank, dims));
}

/* Layers that read one tensor share its DynamicQuantizeLinear. */
static Node *quantize_input(DynamicWriter *writer, const Builder *builder, Node *node)
{
    Value *input = node->inputs[0];
    Node **shared = &writer->quantizers[input->id];
    bool is_transposed = node_int(node, "transA", 0) != 0;
    if (!is_transposed && *shared && (*shared)->graph == node->graph)
        return *shared;
    if (is_transposed)
        input = BUILD(builder, "Transpose", input);
    Node *quantizer = build_node(builder, "DynamicQuantizeLinear", VALUES(input));
    for (size_t i = 0; i < QUANTIZER_OUTPUTS; i++)
        build_output(quantizer);
    if (!is_transposed)
        *shared = quantizer;
    return quantizer;
}

/* One that the rounder did not take. */
static Value *own_bias(const Builder *builder, const Node *node, const Layer *layer)
{
    Value *bias = node->inputs[2];
    float beta = node_float(node, "beta", 1);
    if (beta != 1)
        bias = BUILD(builder, "Mul", bias, build_scalar(builder, "beta", ELEMENT_FLOAT, beta));
    if (!node_is(node, "Conv"))
        return bias;
    int64_t dims[MAX_RANK];
    size_t rank = channel_shape(dims, node, layer);
    return BUILD(builder, "Reshape", bias, build_ints(builder, "bias_shape", dims, rank));
}

static void replace_layer(DynamicWriter *writer, Node *node, const Layer *layer,
                          const RoundedLayer *rounded)
{
    Arena *arena = &writer->clone->arena;
    bool is_conv = node_is(node, "Conv");
    Builder builder = builder_before(node);
    Node *quantizer = quantize_input(writer, &builder, node);
    const Tensor *integers = kernel_weight(arena, node, rounded->integers);
    if (arena->failed)
        return;
    Value *weight = build_constant(&builder, "weight", integers);
    Value *zero_point =
        build_scalar(&builder, "weight_zero_point", integers->type, is_conv ? CONV_ZERO_POINT : 0);
    Value *sum =
        BUILD(&builder, is_conv ? "ConvInteger" : "MatMulInteger", quantizer->outputs[INTEGERS],
              weight, quantizer->outputs[ZERO_POINT], zero_point);
    for (size_t i = 0; is_conv && i < node->attributes.count; i++)
        node_set_attribute(producer_of(sum), node->attributes.items[i]);
    sum = BUILD(&builder, "Cast", sum);
    node_set_int(producer_of(sum), "to", ELEMENT_FLOAT);
    Value *scale = BUILD(&builder, "Mul", quantizer->outputs[SCALE],
                         build_channels(&builder, "weight_scale", rounded->scales, layer));
    sum = BUILD(&builder, "Mul", sum, scale);
    if (rounded->bias || node_input(node, 2)) {
        Value *bias = rounded->bias ? build_channels(&builder, "bias", rounded->bias, layer)
                                    : own_bias(&builder, node, layer);
        sum = BUILD(&builder, "Add", sum, bias);
    }
    if (arena->failed)
        return;
    node_set_output(sum->producer, 0, node->outputs[0]);
    value_remove(sum);
    node_remove(node);
}

static void write_lstm_weight(Node *node, size_t index, const RoundedLayer *rounded)
{
    Arena *arena = &node->graph->model->arena;
    /* The scales go by direction, and perhaps by row. */
    size_t rank = rounded->scales->rank + 1;
    Tensor *scales = tensor_new(arena, ELEMENT_FLOAT, rank, rounded->integers->dims);
    for (size_t i = 0; scales && i < scales->count; i++)
        tensor_set_real(scales, i, tensor_real(rounded->scales, i % rounded->scales->count));
    const Tensor *zeros = tensor_new(arena, ELEMENT_INT8, rank, rounded->integers->dims);
    Builder builder = {node->graph, node, node->inputs[index]->name};
    size_t first = LSTM_SCALES + 2 * (index - 1);
    node_set_input(node, index,
                   build_constant(&builder, "quantized", transposed(arena, rounded->integers)));
    node_set_input(node, first, build_constant(&builder, "scale", scales));
    node_set_input(node, first + 1, build_constant(&builder, "zero_point", zeros));
}

static bool round_weights(RoundedLayer *rounded, DynamicWriter *writer, const Node *node,
                          const Layer *layer)
{
    Rounding rounding = rounding_for(writer->recipe, node, layer);
    return layer_round(rounded, &writer->clone->arena, layer, &rounding);
}

void write_dynamic_layer(DynamicWriter *writer, const Node *node)
{
    Node *copy = writer->clone->nodes.items[node->id];
    Layer layer;
    RoundedLayer rounded;
    if (layer_of(&layer, node)) {
        if (round_weights(&rounded, writer, node, &layer))
            replace_layer(writer, copy, &layer, &rounded);
        return;
    }
    for (size_t index = 1; index <= 2; index++)
        if (recurrent_layer_of(&layer, node, index) &&
            round_weights(&rounded, writer, node, &layer))
            write_lstm_weight(copy, index, &rounded);
    node_remove_attribute(copy, "layout");
    node_set_operator(copy, MICROSOFT_DOMAIN, "DynamicQuantizeLSTM");
    if (!model_opset(writer->clone, MICROSOFT_DOMAIN))
        model_set_opset(writer->clone, MICROSOFT_DOMAIN, 1);
}

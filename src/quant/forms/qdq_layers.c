#include "quant/forms/qdq_layers.h"

#include <math.h>

#include "ir/attribute.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "quant/weights/rounding.h"

static Value *dequantized(const Builder *builder, const Tensor *integers, const Tensor *scales,
                          size_t axis)
{
    Arena *arena = &builder->graph->model->arena;
    if (!integers || !scales)
        return NULL;
    Node *node = build_node(builder, "DequantizeLinear",
                            VALUES(build_constant(builder, "quantized", integers),
                                   build_constant(builder, "scale", scales)));
    if (integers->type != ELEMENT_INT32) {
        const Tensor *zeros = tensor_new(arena, integers->type, scales->rank, scales->dims);
        node_add_input(node, build_constant(builder, "zero_point", zeros));
    }
    if (scales->rank > 0)
        node_set_int(node, "axis", (int64_t)axis);
    return build_output(node);
}

static Value *integer_bias(const Builder *builder, const RoundedLayer *rounded, float input_step)
{
    Arena *arena = &builder->graph->model->arena;
    const Tensor *bias = rounded->bias;
    Tensor *scales = tensor_copy(arena, rounded->scales);
    Tensor *integers = tensor_new(arena, ELEMENT_INT32, bias->rank, bias->dims);
    if (!scales || !integers || scales->count == 0)
        return NULL;
    for (size_t i = 0; i < scales->count; i++)
        tensor_set_real(scales, i, (float)tensor_real(scales, i) * input_step);
    for (size_t i = 0; i < bias->count; i++) {
        double steps = round(tensor_real(bias, i) / tensor_real(scales, i % scales->count));
        tensor_set_real(integers, i, fmin(fmax(steps, -INT32_MAX), INT32_MAX));
    }
    return dequantized(builder, integers, scales, 0);
}

static Builder parameter_builder(Writer *writer, const Node *node, size_t index)
{
    Builder builder = builder_before(cloned_node(writer, node));
    const Value *parameter = node_input(node, index);
    builder.stem =
        parameter ? parameter->name : arena_printf(&writer->model->arena, "%s_bias", builder.stem);
    return builder;
}

static void write_integer_layer(Writer *writer, const Node *node, const Layer *layer)
{
    Rounding rounding = rounding_for(writer->recipe, node, layer);
    RoundedLayer rounded;
    if (!layer_round(&rounded, &writer->model->arena, layer, &rounding))
        return;
    Node *copy = cloned_node(writer, node);
    Builder builder = parameter_builder(writer, node, 1);
    node_set_input(
        copy, 1,
        dequantized(&builder, rounded.integers, rounded.scales, layer->layout.channel_axis));
    if (!rounded.bias)
        return;
    builder = parameter_builder(writer, node, 2);
    node_set_input(copy, 2,
                   writer->recipe->options->target->integer_bias
                       ? integer_bias(&builder, &rounded, rounding.input.step)
                       : build_constant(&builder, "corrected", rounded.bias));
}

static void write_float_layer(Writer *writer, const Node *node, const Layer *layer)
{
    const float *input = recipe_own_factors(writer->recipe, node->inputs[0]);
    const float *output = recipe_own_factors(writer->recipe, node->outputs[0]);
    Arena *arena = &writer->model->arena;
    Node *copy = cloned_node(writer, node);
    if (input || output) {
        Builder builder = parameter_builder(writer, node, 1);
        const Tensor *weight = layer_scaled_weight(arena, layer, input, output);
        node_set_input(copy, 1, build_constant(&builder, "scaled", weight));
    }
    if (output && layer->bias) {
        Builder builder = parameter_builder(writer, node, 2);
        const Tensor *bias = layer_scaled_bias(arena, layer, output);
        node_set_input(copy, 2, build_constant(&builder, "scaled", bias));
    }
}

void write_layer(Writer *writer, const Node *node)
{
    Layer layer;
    if (!layer_of(&layer, node))
        return;
    if (reads_integers(writer->recipe, node))
        write_integer_layer(writer, node, &layer);
    else if (node_choice(writer->recipe, node)->precision == PRECISION_FLOAT)
        write_float_layer(writer, node, &layer);
}

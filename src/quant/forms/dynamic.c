/*
 * A layer becomes DynamicQuantizeLinear, MatMulInteger or ConvInteger, Cast and a Mul by the two
 * scales. That is the pattern which ONNX Runtime fuses, and the Mul makes a scale a channel free.
 */
#include <math.h>

#include "analysis/flow/quantized.h"
#include "base/memory.h"
#include "ir/attribute.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "quant/forms/forms.h"
#include "target/saturation.h"

enum { LEAST_OPSET = 11 };
/* The outputs of a DynamicQuantizeLinear. */
enum { INTEGERS, SCALE, ZERO_POINT, QUANTIZER_OUTPUTS };
/* Older runtimes have ConvInteger only for uint8 weights, which also cannot saturate. */
enum { CONV_ZERO_POINT = 128 };

typedef struct {
    Model *model;
    const DynamicOptions *options;
    Node **quantizers; /* by value id, for the values that the float model has */
} Dynamic;

typedef struct {
    Node *node;
    const Tensor *weight;
    WeightLayout layout;
    bool is_conv;
    Tensor *integers, *scales;
} DynamicLayer;

static bool describe_layer(DynamicLayer *layer, Node *node)
{
    *layer = (DynamicLayer){.node = node,
                            .weight = value_constant(node_input(node, 1)),
                            .is_conv = node_is(node, "Conv")};
    const Tensor *weight = layer->weight;
    return weight && weight->type == ELEMENT_FLOAT && weight->rank >= 2 && node->inputs[0] &&
           node_output(node, 0) && !kernel_of(node) && weight_layout(&layer->layout, node, weight);
}

/* The magnitude that must fit 127: of any weight and, where they can saturate, of any pair. */
static float channel_peak(const WeightLayout *layout, const float *reals, size_t channel,
                          bool counts_pairs)
{
    float peak = 0;
    float previous = 0;
    for (size_t term = 0; term < layout->length; term++) {
        float real = reals[weight_index(layout, channel, term)];
        peak = fmaxf(peak, fabsf(real));
        if (counts_pairs && term % 2 == 1)
            peak = fmaxf(peak, fabsf(previous + real));
        previous = real;
    }
    return peak;
}

static void choose_scales(const Dynamic *dynamic, const DynamicLayer *layer, const float *reals)
{
    float *scales = tensor_data(layer->scales);
    bool counts_pairs = dynamic->options->target->pair_safe && !layer->is_conv;
    for (size_t channel = 0; channel < layer->layout.channels; channel++) {
        float *scale = &scales[channel % layer->scales->count];
        *scale =
            fmaxf(*scale, channel_peak(&layer->layout, reals, channel, counts_pairs) / INT8_MAX);
    }
    for (size_t i = 0; i < layer->scales->count; i++)
        if (!isnormal(scales[i]))
            scales[i] = 1;
}

static void round_weights(const DynamicLayer *layer, const float *reals)
{
    const WeightLayout *layout = &layer->layout;
    const float *scales = tensor_data(layer->scales);
    uint8_t *integers = tensor_data(layer->integers);
    bool transposes = !layer->is_conv && !layout->columns;
    for (size_t channel = 0; channel < layout->channels; channel++) {
        for (size_t term = 0; term < layout->length; term++) {
            size_t index = weight_index(layout, channel, term);
            long level = lrintf(reals[index] / scales[channel % layer->scales->count]);
            integers[transposes ? term * layout->channels + channel : index] =
                (uint8_t)(layer->is_conv ? level + CONV_ZERO_POINT : level);
        }
    }
}

/* A Conv's scales and bias broadcast as [channels,1,1]. */
static size_t channel_shape(int64_t *dims, const DynamicLayer *layer)
{
    size_t rank = layer->is_conv ? layer->weight->rank - 1 : 1;
    dims[0] = (int64_t)layer->layout.channels;
    for (size_t i = 1; i < rank; i++)
        dims[i] = 1;
    return rank;
}

static void allocate_tensors(Dynamic *dynamic, DynamicLayer *layer)
{
    Arena *arena = &dynamic->model->arena;
    const Tensor *weight = layer->weight;
    int64_t dims[MAX_RANK];
    bool has_one_scale = dynamic->options->per_tensor || (!layer->is_conv && weight->rank > 2);
    size_t rank = has_one_scale ? 0 : channel_shape(dims, layer);
    layer->scales = tensor_new(arena, ELEMENT_FLOAT, rank, dims);

    const int64_t matrix[] = {(int64_t)layer->layout.length, (int64_t)layer->layout.channels};
    layer->integers = tensor_new(arena, layer->is_conv ? ELEMENT_UINT8 : ELEMENT_INT8, weight->rank,
                                 weight->rank == 2 ? matrix : weight->dims);
}

static bool all_finite(const float *reals, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(reals[i]))
            return false;
    return true;
}

static Status quantize_weight(Dynamic *dynamic, DynamicLayer *layer, Error *error)
{
    allocate_tensors(dynamic, layer);
    size_t count = layer->weight->count;
    float *reals = layer->scales && layer->integers ? memory_new(count, sizeof *reals) : NULL;
    if (!reals)
        return fail_memory(error);
    tensor_read_floats(reals, layer->weight, 0, count);
    tensor_release(layer->weight, 0, count);
    bool is_finite = all_finite(reals, count);
    if (is_finite) {
        choose_scales(dynamic, layer, reals);
        round_weights(layer, reals);
    }
    memory_free(reals);
    if (!is_finite)
        return fail(error, STATUS_INVALID, "the weight of '%s' holds NaN or infinity",
                    node_label(layer->node));
    float *scales = tensor_data(layer->scales);
    for (size_t i = 0; i < layer->scales->count; i++)
        scales[i] *= node_float(layer->node, "alpha", 1);
    return STATUS_OK;
}

/* Layers that read one tensor share its DynamicQuantizeLinear. */
static Node *quantize_input(Dynamic *dynamic, const Builder *builder, Node *node)
{
    Value *input = node->inputs[0];
    Node **shared = &dynamic->quantizers[input->id];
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

static Value *add_bias(const Builder *builder, const DynamicLayer *layer, Value *sum, Value *bias)
{
    float beta = node_float(layer->node, "beta", 1);
    if (beta != 1)
        bias = BUILD(builder, "Mul", bias, build_scalar(builder, "beta", ELEMENT_FLOAT, beta));
    if (layer->is_conv) {
        int64_t dims[MAX_RANK];
        size_t rank = channel_shape(dims, layer);
        const Tensor *stored = value_constant(bias);
        Arena *arena = &builder->graph->model->arena;
        if (stored && stored->count == layer->layout.channels)
            bias = build_constant(builder, "bias", tensor_reshaped(arena, stored, rank, dims));
        else
            bias = BUILD(builder, "Reshape", bias, build_ints(builder, "bias_shape", dims, rank));
    }
    return BUILD(builder, "Add", sum, bias);
}

static void remove_if_unread(Value *value)
{
    if (value_constant(value) && !value_is_read(value))
        value_remove(value);
}

static void rewrite_layer(Dynamic *dynamic, const DynamicLayer *layer)
{
    Node *node = layer->node;
    Builder builder = builder_before(node);
    Node *quantizer = quantize_input(dynamic, &builder, node);
    if (dynamic->model->arena.failed)
        return;
    Value *weight = build_constant(&builder, "weight", layer->integers);
    Value *zero_point = build_scalar(&builder, "weight_zero_point", layer->integers->type,
                                     layer->is_conv ? CONV_ZERO_POINT : 0);
    Value *sum =
        BUILD(&builder, layer->is_conv ? "ConvInteger" : "MatMulInteger",
              quantizer->outputs[INTEGERS], weight, quantizer->outputs[ZERO_POINT], zero_point);
    for (size_t i = 0; layer->is_conv && i < node->attributes.count; i++)
        node_set_attribute(producer_of(sum), node->attributes.items[i]);
    sum = BUILD(&builder, "Cast", sum);
    node_set_int(producer_of(sum), "to", ELEMENT_FLOAT);
    Value *scale = BUILD(&builder, "Mul", quantizer->outputs[SCALE],
                         build_constant(&builder, "weight_scale", layer->scales));
    sum = BUILD(&builder, "Mul", sum, scale);

    Value *float_weight = node->inputs[1];
    Value *bias = node_input(node, 2);
    if (bias)
        sum = add_bias(&builder, layer, sum, bias);
    if (dynamic->model->arena.failed)
        return;
    node_set_output(sum->producer, 0, node->outputs[0]);
    value_remove(sum);
    node_remove(node);
    remove_if_unread(float_weight);
    remove_if_unread(bias);
}

static Status quantize_layers(Dynamic *dynamic, Error *error)
{
    Model *model = dynamic->model;
    size_t layers = 0;
    FOR_EACH_NODE_DEEP(node, model->graph) {
        DynamicLayer layer;
        if (!describe_layer(&layer, node) || !dynamic->options->chosen[node->id])
            continue;
        TRY(quantize_weight(dynamic, &layer, error));
        rewrite_layer(dynamic, &layer);
        TRY(model_status(model, error));
        layers++;
    }
    if (layers == 0)
        return fail(error, STATUS_UNSUPPORTED,
                    "nothing can be quantized: dynamic activations need a Conv, Gemm or MatMul "
                    "with stored float32 weights");
    return STATUS_OK;
}

Status quantize_dynamically(Model *model, const DynamicOptions *options, Error *error)
{
    if (target_rejects(options->target, REJECTS_DYNAMIC_ACTIVATIONS))
        return fail(error, STATUS_UNSUPPORTED,
                    "the target %s needs the ranges of activations in the model, not at run time",
                    options->target->name);
    if (model_opset(model, "") < LEAST_OPSET)
        return fail(error, STATUS_UNSUPPORTED, "dynamic activations need opset %d or later",
                    LEAST_OPSET);
    Dynamic dynamic = {model, options, memory_new(model->values.count, sizeof(Node *))};
    if (!dynamic.quantizers)
        return fail_memory(error);
    Status status = quantize_layers(&dynamic, error);
    memory_free(dynamic.quantizers);
    return status;
}

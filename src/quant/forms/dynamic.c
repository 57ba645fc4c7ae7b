#include "quant/forms/dynamic.h"

#include <math.h>

#include "base/memory.h"
#include "ir/attribute.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "quant/weights/tables.h"
#include "target/ort_quirks.h"

/* The outputs of a DynamicQuantizeLinear. */
enum { INTEGERS, SCALE, ZERO_POINT, QUANTIZER_OUTPUTS };
/* Older runtimes have ConvInteger only for uint8 weights, which also cannot saturate. */
enum { CONV_ZERO_POINT = 128 };

typedef struct {
    Model *model;
    const QuantOptions *options;
    Node **quantizers; /* by value id, for the values that the float model has */
} Dynamic;

typedef struct {
    Node *node;
    const Tensor *weight;
    WeightLayout layout;
    bool is_conv;
    Tensor *integers, *scales;
} DynamicLayer;

static DynamicLayer describe_layer(Node *node)
{
    Layer layer;
    layer_of(&layer, node);
    return (DynamicLayer){.node = node,
                          .weight = layer.weight,
                          .layout = layer.layout,
                          .is_conv = node_is(node, "Conv")};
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

static Status quantize_weight(Dynamic *dynamic, DynamicLayer *layer, Error *error)
{
    allocate_tensors(dynamic, layer);
    size_t count = layer->weight->count;
    float *reals = layer->scales && layer->integers ? memory_new(count, sizeof *reals) : NULL;
    if (!reals)
        return fail_memory(error);
    tensor_read_floats(reals, layer->weight, 0, count);
    tensor_release(layer->weight, 0, count);
    choose_scales(dynamic, layer, reals);
    round_weights(layer, reals);
    memory_free(reals);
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

static Status write_layers(Dynamic *dynamic, const Recipe *recipe, Error *error)
{
    FOR_EACH_PLANNED_NODE(node, recipe->prepared) {
        if (node_choice(recipe, node)->precision != PRECISION_DYNAMIC)
            continue;
        DynamicLayer layer = describe_layer(dynamic->model->nodes.items[node->id]);
        TRY(quantize_weight(dynamic, &layer, error));
        rewrite_layer(dynamic, &layer);
        TRY(model_status(dynamic->model, error));
    }
    return STATUS_OK;
}

static Status write_dynamic(Model *clone, const Recipe *recipe, Error *error)
{
    TRY(write_tables(clone, recipe, error));
    Dynamic dynamic = {clone, recipe->options, memory_new(clone->values.count, sizeof(Node *))};
    if (!dynamic.quantizers)
        return fail_memory(error);
    Status status = write_layers(&dynamic, recipe, error);
    memory_free(dynamic.quantizers);
    return status;
}

static FloatReason refuses(const Recipe *recipe, const Node *node)
{
    (void)recipe;
    Layer layer;
    bool has_kernel =
        layer_of(&layer, node) && ort_has_layer_kernel(node) && layer.weight->rank >= 2;
    return has_kernel ? MAY_BE_INTEGER : FLOAT_NO_KERNEL;
}

static Status settle(QuantOptions *options, Error *error)
{
    if (target_rejects(options->target, REJECTS_DYNAMIC_ACTIVATIONS))
        return fail(error, STATUS_INVALID,
                    "the %s target needs ranges in advance, so it takes no --dynamic-activations",
                    options->target->name);
    bool has_other_type = options->activation && options->activation != ELEMENT_UINT8;
    if (has_other_type || options->symmetric)
        return fail(error, STATUS_INVALID,
                    "dynamic activations are always asymmetric uint8, as DynamicQuantizeLinear "
                    "makes them");
    if (options->method != METHOD_MSE)
        return fail(error, STATUS_INVALID,
                    "--method has no ranges to choose with --dynamic-activations");
    options->activation = ELEMENT_UINT8;
    return STATUS_OK;
}

const Form dynamic_form = {
    .name = "qoperator",
    .precision = PRECISION_DYNAMIC,
    .settle = settle,
    .refuses = refuses,
    .write = write_dynamic,
};

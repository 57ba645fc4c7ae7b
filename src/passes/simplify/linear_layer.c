#include "passes/simplify/linear_layer.h"

#include <math.h>

#include "passes/rewrite.h"

enum { WEIGHT = 1, BIAS };
enum { LONGEST_CHAIN = 8 };

static bool describe_convolution(LinearLayer *layer)
{
    const Tensor *weight = layer->weight;
    size_t outer = (size_t)weight->dims[0], inner = (size_t)weight->dims[1];
    layer->rank = weight->rank;
    layer->channel_axis = 1;
    if (node_is(layer->node, "Conv")) {
        layer->layout = (ChannelLayout){1, outer, weight->count / outer};
        return true;
    }
    int64_t groups = node_int(layer->node, "group", 1);
    layer->layout = (ChannelLayout){(size_t)groups, inner, weight->count / outer / inner};
    return groups > 0 && outer % (size_t)groups == 0;
}

static bool describe_product(LinearLayer *layer, const Facts *facts)
{
    const Node *node = layer->node;
    const Fact *output = fact_of(facts, node->outputs[0]);
    size_t rows = (size_t)layer->weight->dims[0], columns = (size_t)layer->weight->dims[1];
    if (layer->weight->rank != 2 || !output->has_rank || output->rank == 0)
        return false;
    layer->rank = output->rank;
    layer->channel_axis = output->rank - 1;
    layer->takes_bias = output->rank == 2;
    layer->layout = node_int(node, "transB", 0) ? (ChannelLayout){1, rows, columns}
                                                : (ChannelLayout){1, columns, 1};
    return node_float(node, "alpha", 1) == 1 && node_float(node, "beta", 1) == 1;
}

static bool bias_fits(const LinearLayer *layer)
{
    const Tensor *bias = layer->bias;
    if (!bias)
        return !node_input(layer->node, BIAS);
    bool is_row = bias->rank > 0 && (size_t)bias->dims[bias->rank - 1] == bias->count;
    return bias->count == 1 || (is_row && bias->count == layer->channels);
}

bool linear_layer_find(LinearLayer *layer, const Facts *facts, const Node *reader, size_t index)
{
    Node *node = node_private_feeder(reader, index);
    bool is_convolution = node_is(node, "Conv") || node_is(node, "ConvTranspose");
    if (!node_has_trait(node, OP_WEIGHTED))
        return false;
    const Tensor *weight = value_constant(node_input(node, WEIGHT));
    if (!weight || !element_is_float(weight->type) || weight->rank < 2 || weight->count == 0)
        return false;
    *layer = (LinearLayer){.node = node,
                           .weight = weight,
                           .bias = value_constant(node_input(node, BIAS)),
                           .takes_bias = true};
    if (!(is_convolution ? describe_convolution(layer) : describe_product(layer, facts)))
        return false;
    layer->channels = layer->layout.groups * layer->layout.width;
    return bias_fits(layer);
}

static const Tensor *new_bias(Arena *arena, const LinearLayer *layer, const double *scale,
                              const double *shift)
{
    Tensor *bias = tensor_new(arena, layer->weight->type, 1, &(int64_t){(int64_t)layer->channels});
    for (size_t i = 0; bias && i < layer->channels; i++) {
        double former = layer->bias ? tensor_real(layer->bias, i % layer->bias->count) : 0;
        tensor_set_real(bias, i, former * (scale ? scale[i] : 1) + (shift ? shift[i] : 0));
        if (!isfinite(tensor_real(bias, i)))
            return NULL;
    }
    return bias;
}

static bool has_constant_operand(const Node *node)
{
    return value_constant(node_input(node, 0)) || value_constant(node_input(node, 1));
}

/* Whether a constant is added to the result, at once or after it is scaled. */
static bool is_shifted_later(const Node *node)
{
    for (size_t i = 0; i < LONGEST_CHAIN && node && node_output(node, 0); i++) {
        FOR_EACH_USE(use, node->outputs[0])
            if (node_is(use->node, "BatchNormalization") ||
                ((node_is(use->node, "Add") || node_is(use->node, "Sub")) &&
                 has_constant_operand(use->node)))
                return true;
        node = value_only_user(node->outputs[0]);
        if (!(node_is(node, "Mul") || node_is(node, "Div")) || !has_constant_operand(node))
            return false;
    }
    return false;
}

/* A runtime sums float16 terms in float32, so a later one can cancel all but what we round off. */
static bool may_lose_by_rounding(const Tensor *bias, const LinearLayer *layer, const Node *reader)
{
    return bias->type == ELEMENT_FLOAT16 && layer->bias && is_shifted_later(reader);
}

bool linear_layer_absorb(PassContext *context, const LinearLayer *layer, Node *reader,
                         const double *scale, const double *shift)
{
    Node *node = layer->node;
    bool is_costly =
        !value_only_user(node->inputs[WEIGHT]) && layer->weight->payload.size > SMALL_CONSTANT;
    if ((scale && is_costly) || (shift && !layer->takes_bias))
        return false;
    const Tensor *bias = NULL, *weight = NULL;
    if (layer->bias || shift) {
        bias = new_bias(&context->model->arena, layer, scale, shift);
        if (!bias || may_lose_by_rounding(bias, layer, reader))
            return false;
    }
    if (scale) {
        weight = tensor_scale(context, layer->weight, scale, layer->layout);
        if (!weight)
            return false;
    }

    pass_report(context, "folded %s into %s", pass_node_name(context, reader),
                pass_node_name(context, node));
    node_merge_into_producer(reader, node->outputs[0]->uses->index);
    if (weight)
        node_set_constant(node, WEIGHT, "weight", weight);
    if (bias && node_is(node, "MatMul"))
        node_set_operator(node, "", "Gemm");
    if (bias)
        node_set_constant(node, BIAS, "bias", bias);
    return true;
}

#include "analysis/weights/weights.h"

#include <math.h>

#include "infer/op.h"
#include "ir/attribute.h"
#include "ir/query.h"

enum { WEIGHT_INPUT = 1, BIAS_INPUT = 2, LONGEST_HIDING_CHAIN = 16, LARGEST_CHEAP_COPY = 1024 };

const Tensor *value_stored_tensor(const Value *value)
{
    if (!value)
        return NULL;
    return node_is(value->producer, "Constant") ? node_tensor(value->producer, "value")
                                                : value->initializer;
}

static bool is_float_tensor(const Tensor *tensor)
{
    return tensor_is_readable(tensor) && element_is_float(tensor->type);
}

static bool only_repackages(const Node *node)
{
    if (node_is(node, "Cast"))
        return element_is_float((ElementType)node_int(node, "to", 0));
    if (!node_is(node, "Transpose") && !node_has_trait(node, OP_RESHAPES))
        return false;
    for (size_t i = 1; i < node->input_count; i++)
        if (node->inputs[i] && !tensor_is_readable(value_stored_tensor(node->inputs[i])))
            return false;
    return true;
}

const Value *hidden_weight_source(const Value *value)
{
    if (!value || !value->producer)
        return NULL;
    for (size_t steps = 0; value && steps < LONGEST_HIDING_CHAIN; steps++) {
        const Node *node = value->producer;
        if (node_is(node, "Constant") && node_attribute(node, "value_floats"))
            return value;
        if (is_float_tensor(value_stored_tensor(value)))
            return value;
        if (!only_repackages(node))
            return NULL;
        value = node_input(node, 0);
    }
    return NULL;
}

bool hidden_weight_is_tied(const Value *value)
{
    const Value *source = hidden_weight_source(value);
    const Tensor *stored = value_stored_tensor(source);
    if (!stored || stored->payload.size <= LARGEST_CHEAP_COPY)
        return false;
    for (; value != source; value = value->producer->inputs[0])
        if (!node_is(value->producer, "Identity") && !value_only_user(value->producer->inputs[0]))
            return true;
    return false;
}

bool bias_is_shared(const Node *node)
{
    const Value *bias = node_input(node, BIAS_INPUT);
    if (!bias || bias->use_count < 2 || !node_has_trait(node, OP_WEIGHTED) ||
        !is_float_tensor(value_stored_tensor(bias)))
        return false;
    FOR_EACH_USE(use, bias)
        if (use->index == BIAS_INPUT && node_has_trait(use->node, OP_WEIGHTED))
            return use->node != node;
    return false;
}

static bool gemm_scales_bias(const Node *node)
{
    return node_input(node, BIAS_INPUT) && node_float(node, "beta", 1) != 1;
}

bool gemm_is_scaled(const Node *node)
{
    return node_is(node, "Gemm") && (node_float(node, "alpha", 1) != 1 || gemm_scales_bias(node));
}

int weight_output_axis(const Node *node, size_t rank)
{
    if (rank < 2)
        return NO_CHANNEL_AXIS;
    if (node_is(node, "Conv"))
        return 0;
    if (node_is(node, "ConvTranspose"))
        return 1;
    if (node_is(node, "Gemm"))
        return node_int(node, "transB", 0) ? 0 : 1;
    return node_is(node, "MatMul") ? (int)rank - 1 : NO_CHANNEL_AXIS;
}

struct Weights {
    Arena *arena;
    size_t count;
    WeightScan **scans; /* by value id */
};

Weights *weights_new(Arena *arena, const Model *model)
{
    Weights weights = {arena, model->values.count, NULL};
    weights.scans = ARENA_ARRAY(arena, WeightScan *, weights.count);
    return weights.scans ? arena_copy(arena, &weights, 1, sizeof weights) : NULL;
}

static int channel_axis_of(const Value *value, size_t rank)
{
    FOR_EACH_USE(use, value) {
        int axis = weight_output_axis(use->node, rank);
        if (use->index == WEIGHT_INPUT && axis != NO_CHANNEL_AXIS)
            return axis;
    }
    return NO_CHANNEL_AXIS;
}

const WeightScan *weights_scan(Weights *weights, const Value *value)
{
    const Tensor *tensor = value_stored_tensor(value);
    if (!weights || !is_float_tensor(tensor) || value->id >= weights->count)
        return NULL;
    if (!weights->scans[value->id]) {
        WeightScan scan = weight_scan(weights->arena, tensor, channel_axis_of(value, tensor->rank));
        weights->scans[value->id] = arena_copy(weights->arena, &scan, 1, sizeof scan);
    }
    return weights->scans[value->id];
}

static bool can_absorb(Weights *weights, const Value *value, double factor)
{
    const WeightScan *scan = weights_scan(weights, value);
    if (!scan)
        return false;
    const Tensor *peak =
        tensor_scalar(weights->arena, value_stored_tensor(value)->type, scan->peak * factor);
    return peak && isfinite(tensor_real(peak, 0));
}

bool gemm_scaling_can_fold(Weights *weights, const Node *node)
{
    double alpha = node_float(node, "alpha", 1), beta = node_float(node, "beta", 1);
    if (alpha != 1 && !can_absorb(weights, node_input(node, WEIGHT_INPUT), alpha) &&
        !can_absorb(weights, node_input(node, 0), alpha))
        return false;
    return !gemm_scales_bias(node) || can_absorb(weights, node_input(node, BIAS_INPUT), beta);
}

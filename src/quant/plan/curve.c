#include "quant/plan/curve.h"

#include <math.h>

#include "ir/attribute.h"
#include "ir/query.h"

#define SILU_DIP (-1.2784645F)
#define HARD_SWISH_KNEE 3.0F
#define DEFAULT_LEAK 0.01F

static float clamp(float x, float low, float high)
{
    return MIN(MAX(x, low), high);
}

float curve_at(Curve curve, float x)
{
    switch (curve.kind) {
    case CURVE_CLIP:
        return clamp(x, curve.low, curve.high);
    case CURVE_LEAKY:
        return x < 0 ? x * curve.slope : x;
    case CURVE_SIGMOID:
        return 1 / (1 + expf(-x));
    case CURVE_SILU:
        return x / (1 + expf(-x));
    case CURVE_HARD_SWISH:
        return x * clamp((x + HARD_SWISH_KNEE) / (2 * HARD_SWISH_KNEE), 0, 1);
    default:
        return x;
    }
}

float curve_dip(Curve curve)
{
    if (curve.kind == CURVE_SILU)
        return SILU_DIP;
    return curve.kind == CURVE_HARD_SWISH ? -HARD_SWISH_KNEE / 2 : 0;
}

bool curve_commutes_with_scaling(Curve curve)
{
    return curve.kind == CURVE_LINE || curve.kind == CURVE_LEAKY ||
           (curve.kind == CURVE_CLIP && curve.low == 0 && curve.high == INFINITY);
}

/* An omitted bound leaves `bound` as it is. */
static bool read_bound(float *bound, const Value *value)
{
    if (!value)
        return true;
    const Tensor *tensor = value_constant(value);
    if (!tensor || tensor->count != 1)
        return false;
    *bound = (float)tensor_real(tensor, 0);
    return !isnan(*bound);
}

static Curve curve_of_node(const Node *node)
{
    Curve curve = {.kind = CURVE_CLIP, .low = -INFINITY, .high = INFINITY};
    if (node_is(node, "Relu")) {
        curve.low = 0;
        return curve;
    }
    if (node_is(node, "Clip") && read_bound(&curve.low, node_input(node, 1)) &&
        read_bound(&curve.high, node_input(node, 2)) && curve.low <= 0 && curve.high > 0)
        return curve;
    if (node_is(node, "LeakyRelu")) {
        float slope = node_float(node, "alpha", DEFAULT_LEAK);
        if (slope >= 0 && slope <= 1)
            return (Curve){.kind = CURVE_LEAKY, .slope = slope};
    }
    if (node_is(node, "Sigmoid"))
        return (Curve){.kind = CURVE_SIGMOID};
    return (Curve){.kind = node_is(node, "HardSrequest") ? CURVE_HARD_SWISH : CURVE_LINE};
}

static Activation silu_ending_in(const Node *product)
{
    for (size_t side = 0; side < 2; side++) {
        Value *input = node_input(product, side), *gate = node_input(product, 1 - side);
        if (input && gate && node_is(gate->producer, "Sigmoid") &&
            node_input(gate->producer, 0) == input && value_only_user(gate) == product)
            return (Activation){{.kind = CURVE_SILU}, input, product->outputs[0], gate->producer};
    }
    return (Activation){0};
}

Activation activation_making(const Value *value)
{
    const Node *node = value ? value->producer : NULL;
    if (!node || node->output_count != 1)
        return (Activation){0};
    if (node_is(node, "Mul"))
        return silu_ending_in(node);
    Curve curve = curve_of_node(node);
    if (curve.kind == CURVE_LINE || !node_input(node, 0))
        return (Activation){0};
    return (Activation){curve, node->inputs[0], node->outputs[0], NULL};
}

Activation activation_after(const Value *value)
{
    if (value_is_output(value) || value->use_count > 2)
        return (Activation){0};
    FOR_EACH_USE(use, value) {
        Activation activation = activation_making(node_output(use->node, 0));
        size_t reads = activation.gate ? 2 : 1;
        if (activation.input == value && value->use_count == reads &&
            use->node->graph == value->graph)
            return activation;
    }
    return (Activation){0};
}

bool value_is_gate(const Value *value)
{
    const Node *reader = node_is(value->producer, "Sigmoid") ? value_only_user(value) : NULL;
    return reader && reader->graph == value->graph &&
           activation_making(node_output(reader, 0)).gate == value->producer;
}

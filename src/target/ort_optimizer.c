#include "target/ort_optimizer.h"

#include <math.h>

#include "analysis/flow/quantized.h"
#include "infer/operands.h"
#include "ir/attribute.h"
#include "ir/build.h"
#include "ir/query.h"
#include "target/fusion.h"

enum { FIRST_SPATIAL = 2, OPSET_WITH_OUTPUT_DTYPE = 21, LONGEST_CHAIN = 8 };

typedef struct {
    const Facts *facts;
    const Value *value;
    const Node *producer, *reader;
    size_t index; /* among the reader's inputs */
} Edge;

/* The runtime tests the fill's bytes, so to it -0 is not zero. */
static bool fills_with_plain_zero(const Node *pad)
{
    const Tensor *fill = value_fixed_tensor(node_input(pad, 2));
    if (!same_string(node_string(pad, "mode", "constant"), "constant"))
        return false;
    if (!node_input(pad, 2))
        return node_float(pad, "value", 0) == 0;
    return fill && fill->count == 1 && tensor_real(fill, 0) == 0 && !signbit(tensor_real(fill, 0));
}

/* Whether a pool can take on the amounts: it allows less than its kernel. */
static bool border_fits(const IntOperand *pads, const Node *pool)
{
    Ints kernel = node_ints(pool, "kernel_shape"), own = node_ints(pool, "pads");
    size_t rank = FIRST_SPATIAL + kernel.count;
    for (size_t i = 0; pads->count == 2 * rank && i < 2 * kernel.count; i++) {
        size_t axis = i % kernel.count;
        double amount = (double)pads->items[i / kernel.count * rank + FIRST_SPATIAL + axis];
        if (amount + (double)(i < own.count ? own.items[i] : 0) >= (double)kernel.items[axis])
            return false;
    }
    return true;
}

static bool is_never_negative(const Value *value)
{
    const Node *node = producer_of(value_before_rounding(value));
    for (size_t i = 0; i < LONGEST_CHAIN && node_passes_encoding(node); i++)
        node = producer_of(value_before_rounding(node_input(node, 0)));
    if (!node_is(node, "Clip"))
        return node_is(node, "Relu") || node_is(node, "Sigmoid") || node_is(node, "Abs");
    const Tensor *low = value_fixed_tensor(node_input(node, 1));
    const Tensor *high = value_fixed_tensor(node_input(node, 2));
    if (node_input(node, 2) && !(high && high->count == 1 && tensor_real(high, 0) >= 0))
        return false;
    return low ? low->count == 1 && tensor_real(low, 0) >= 0 : node_float(node, "min", -1) >= 0;
}

static bool pads_a_pool(const Edge *edge)
{
    const Node *pad = edge->producer, *pool = edge->reader;
    if (!node_is(pad, "Pad") || !value_only_user(edge->value) || !fills_with_plain_zero(pad))
        return false;
    if (node_is(pool, "Cast") && node_output(pool, 0))
        pool = value_only_user(pool->outputs[0]);
    IntOperand pads = int_operand(edge->facts, pad, 1, "pads");
    if (!pads.is_known || !(node_is(pool, "MaxPool") || node_is(pool, "AveragePool")))
        return false;
    if (!border_fits(&pads, pool) || node_int(pool, "ceil_mode", 0))
        return true;
    return node_is(pool, "MaxPool") && !is_never_negative(node_input(pad, 0));
}

static bool takes_negative_zero(const Edge *edge)
{
    return !node_attribute(edge->producer, "pads") &&
           element_is_float(fact_of(edge->facts, edge->value)->element);
}

static bool pads_a_pool_with_floats(const Edge *edge)
{
    return pads_a_pool(edge) && takes_negative_zero(edge);
}

static bool pads_a_pool_otherwise(const Edge *edge)
{
    return pads_a_pool(edge) && !takes_negative_zero(edge) &&
           element_is_float(fact_of(edge->facts, edge->value)->element);
}

/* It checks one Transpose beside a Gemm, and then removes them all. MatMul and Add are a Gemm. */
static bool transposes_an_output_for_gemm(const Edge *edge)
{
    const Node *product = edge->reader;
    if (!node_is(edge->producer, "Transpose") || !value_is_output(edge->value) || edge->index > 1 ||
        fact_of(edge->facts, edge->value)->rank != 2 || !node_output(product, 0))
        return false;
    const Node *last = node_is(product, "MatMul") ? value_only_user(product->outputs[0]) : product;
    if (!(last == product ? node_is(last, "Gemm") : node_is(last, "Add")) || !node_output(last, 0))
        return false;
    const Value *other = node_input(product, 1 - edge->index);
    return (other && node_is(other->producer, "Transpose")) ||
           node_is(value_only_user(last->outputs[0]), "Transpose");
}

/* The fused kernel normalizes the last axis, with a scale and a bias of one axis. */
static bool adds_before_odd_norm(const Edge *edge)
{
    const Node *norm = edge->reader;
    if (!node_is(edge->producer, "Add") || !node_is(norm, "LayerNormalization") ||
        edge->index != 0 || fact_of(edge->facts, edge->value)->rank != 3)
        return false;
    int64_t axis = node_int(norm, "axis", -1);
    return (axis != -1 && axis != 2) || fact_of(edge->facts, node_input(norm, 1))->rank > 1 ||
           fact_of(edge->facts, node_input(norm, 2))->rank > 1;
}

static size_t scale_count(const Node *conversion)
{
    const Tensor *scale = value_fixed_tensor(node_input(conversion, 1));
    return scale ? scale->count : 0;
}

/* Whether the runtime will copy the DQ across the reader, behind a Q of its own making. */
static bool spreads_encoding(const Edge *edge)
{
    return node_is_dequantize(edge->producer) && scale_count(edge->producer) == 1 &&
           edge->index == 0 && node_passes_encoding(edge->reader) &&
           !value_quantizer(node_output(edge->reader, 0));
}

static bool spreads_without_zero_point(const Edge *edge)
{
    if (!spreads_encoding(edge) || node_input(edge->producer, 2))
        return false;
    ElementType type = fact_of(edge->facts, node_input(edge->producer, 0))->element;
    return type == ELEMENT_INT8 || type == ELEMENT_INT16 || type == ELEMENT_UINT16;
}

static bool dequantizes_activation(const Edge *edge)
{
    return node_is_dequantize(edge->producer) &&
           !value_fixed_tensor(value_before_rounding(edge->value));
}

static bool spreads_int8(const Edge *edge)
{
    return spreads_encoding(edge) && dequantizes_activation(edge) &&
           conversion_type(edge->producer) == ELEMENT_INT8 &&
           node_opset(edge->reader) >= OPSET_WITH_OUTPUT_DTYPE;
}

static bool has_integer_kernel(const Node *node)
{
    return node && !kernel_of(node) && kernel_for(node_float_op(node));
}

static bool reads_scale_per_channel(const Edge *edge)
{
    const Node *node = edge->reader;
    if (!dequantizes_activation(edge) || scale_count(edge->producer) <= 1 ||
        !has_integer_kernel(node))
        return false;
    return node_is_weighted(node) ? edge->index == 0
                                  : value_quantizer(node_output(node, 0)) != NULL;
}

static bool writes_scale_per_channel(const Edge *edge)
{
    if (!node_is_quantize(edge->reader) || edge->index != 0 || scale_count(edge->reader) <= 1 ||
        !has_integer_kernel(edge->producer))
        return false;
    const Value *input = node_input(edge->producer, 0);
    return input && node_is_dequantize(input->producer);
}

static const char pool_harm[] =
    "merges the Pad into the pool, which then ignores the zeros or refuses so wide a border";
static const char channel_harm[] =
    "makes an integer kernel of the node, which takes one scale for an activation and fails";

static const struct {
    bool (*applies)(const Edge *edge);
    OptimizerFault fault;
} faults[] = {
    {pads_a_pool_with_floats, {"1.24 and 1.26", pool_harm, CURE_NEGATIVE_ZERO}},
    {pads_a_pool_otherwise, {"1.24 and 1.26", pool_harm, CURE_FENCE}},
    {transposes_an_output_for_gemm,
     {"1.24 and 1.26", "merges the Transpose into the product, loses the output and fails to load",
      CURE_FENCE}},
    {adds_before_odd_norm,
     {"1.18 and 1.24", "fuses both into a kernel that knows only the last axis, and fails",
      CURE_FENCE}},
    {spreads_without_zero_point,
     {"1.18 to 1.26", "rounds the result again as uint8, which erases the negative values",
      CURE_ZERO_POINT}},
    {spreads_int8, {"1.32", "adds a Q of the wrong type, and fails to load", CURE_FENCE}},
    {reads_scale_per_channel, {"1.24 and 1.26", channel_harm, CURE_FENCE}},
    {writes_scale_per_channel, {"1.24 and 1.26", channel_harm, CURE_FENCE}},
};

const OptimizerFault *ort_optimizer_fault(const Facts *facts, const Value *value, const Use *use)
{
    if (!value || !value->producer)
        return NULL;
    const Edge edge = {facts, value, value->producer, use->node, use->index};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (faults[i].applies(&edge))
            return &faults[i].fault;
    return NULL;
}

bool node_is_fence(const Facts *facts, const Node *node)
{
    if (!node_is(node, "Sum") || node->input_count != 1 || !node_output(node, 0))
        return false;
    FOR_EACH_USE(use, node->outputs[0]) {
        const OptimizerFault *fault = ort_optimizer_fault(facts, node->inputs[0], use);
        if (fault && fault->cure == CURE_FENCE)
            return true;
    }
    return false;
}

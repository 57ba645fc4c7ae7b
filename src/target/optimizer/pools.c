/* A Pad of zeros that is merged into a pool. */
#include <math.h>

#include "infer/operands.h"
#include "target/fusion.h"
#include "target/optimizer/edge.h"
#include "target/ort_support.h"

enum { FIRST_SPATIAL = 2, LONGEST_CHAIN = 8 };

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
        size_t axis = i % kernel.count, place = i / kernel.count * rank + FIRST_SPATIAL + axis;
        double amount = (double)pads->items[place];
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

/* The pool into which the runtime would merge the Pad that makes the value, or NULL. */
static const Node *padded_pool(IntOperand *pads, const Edge *edge)
{
    const Node *pad = edge->producer, *pool = edge->reader;
    if (!node_is(pad, "Pad") || !value_only_user(edge->value) || !fills_with_plain_zero(pad))
        return NULL;
    if (node_is(pool, "Cast") && node_output(pool, 0))
        pool = value_only_user(pool->outputs[0]);
    *pads = int_operand(edge->facts, pad, 1, "pads");
    bool adds = false;
    for (size_t i = 0; pads->is_known && i < pads->count; i++)
        adds |= pads->items[i] > 0;
    return adds && (node_is(pool, "MaxPool") || node_is(pool, "AveragePool")) ? pool : NULL;
}

static bool is_symmetric(const IntOperand *pads)
{
    size_t half = pads->count / 2;
    return memcmp(pads->items, pads->items + half, half * sizeof *pads->items) == 0;
}

bool pads_a_pool(const Edge *edge)
{
    IntOperand pads;
    const Node *pool = padded_pool(&pads, edge);
    if (!pool)
        return false;
    const Value *input = node_input(edge->producer, 0);
    if (!border_fits(&pads, pool) || node_int(pool, "ceil_mode", 0) ||
        node_is(producer_of(input), "Pad"))
        return true;
    if (node_is(pool, "MaxPool"))
        return !is_never_negative(input) && fact_of(edge->facts, input)->element != ELEMENT_UINT8;
    return node_opset(pool) >= OPSET_WITH_DILATED_AVERAGE && !is_symmetric(&pads);
}

bool pads_an_average(const Edge *edge)
{
    IntOperand pads;
    const Node *pool = padded_pool(&pads, edge);
    return node_is(pool, "AveragePool") && !node_int(pool, "count_include_pad", 0);
}

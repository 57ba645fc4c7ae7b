/* A Pad of zeros that is merged into a pool. */
#include <math.h>

#include "analysis/windows.h"
#include "infer/operands.h"
#include "target/fusion.h"
#include "target/optimizer/edge.h"
#include "target/ort_optimizer.h"
#include "target/ort_support.h"

/* The runtime tests the fill's bytes, so to it -0 is not zero. */
static bool fills_with_plain_zero(const Facts *facts, const Node *pad)
{
    const Tensor *fill = fact_of(facts, node_input(pad, 2))->constant;
    if (!same_string(node_string(pad, "mode", "constant"), "constant"))
        return false;
    if (!node_input(pad, 2))
        return node_float(pad, "value", 0) == 0;
    return fill && fill->count == 1 && tensor_real(fill, 0) == 0 && !signbit(tensor_real(fill, 0));
}

/* The pool's pads once it has taken on the Pad's. None unless those list every axis. */
static Pads merged_border(const IntOperand *pads, const Node *pool)
{
    Ints own = node_ints(pool, "pads");
    size_t axes = node_ints(pool, "kernel_shape").count, rank = FIRST_SPATIAL + axes;
    Pads border = {.count = pads->count == 2 * rank ? 2 * axes : 0};
    for (size_t i = 0; i < border.count; i++)
        if (__builtin_add_overflow(pads->items[i / axes * rank + FIRST_SPATIAL + i % axes],
                                   i < own.count ? own.items[i] : 0, &border.items[i]))
            border.items[i] = INT64_MAX;
    return border;
}

/* A pool allows less padding than its kernel. */
static bool border_fits(const Pads *border, const Node *pool)
{
    Ints kernel = node_ints(pool, "kernel_shape");
    for (size_t i = 0; i < border->count; i++)
        if (border->items[i] >= kernel.items[i % kernel.count])
            return false;
    return true;
}

/* Such a window would hold only padding, and give the lowest float in place of 0. */
static bool may_step_over(const Fact *input, const Node *pool)
{
    Ints dilations = node_ints(pool, "dilations");
    for (size_t i = 0, axis = FIRST_SPATIAL; i < dilations.count; i++, axis++)
        if (dilations.items[i] > 1 &&
            (axis >= input->rank || expr_least(input->dims[axis]) < dilations.items[i]))
            return true;
    return false;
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

static const Node *only_reader(const Facts *facts, const Node *node)
{
    for (size_t i = 0; i < LONGEST_CHAIN && node_output(node, 0); i++) {
        node = value_only_user(node->outputs[0]);
        if (!ort_eliminates(facts, node))
            return node;
    }
    return NULL;
}

/* The pool into which the runtime would merge the Pad that makes the value, or NULL. */
static const Node *padded_pool(IntOperand *pads, const Edge *edge)
{
    const Node *pad = edge->producer, *pool = edge->reader;
    if (!node_is(pad, "Pad") || !edge->is_private || !fills_with_plain_zero(edge->facts, pad))
        return NULL;
    if (node_is(pool, "Cast") && !ort_eliminates(edge->facts, pool))
        pool = only_reader(edge->facts, pool);
    *pads = int_operand(edge->facts, pad, 1, "pads");
    bool adds = false;
    for (size_t i = 0; pads->is_known && i < pads->count; i++)
        adds |= pads->items[i] > 0;
    return adds && (node_is(pool, "MaxPool") || node_is(pool, "AveragePool")) ? pool : NULL;
}

bool pads_a_pool(const Edge *edge)
{
    IntOperand pads;
    const Node *pool = padded_pool(&pads, edge);
    if (!pool)
        return false;
    const Value *input = node_input(edge->producer, 0);
    const Fact *fact = fact_of(edge->facts, input);
    const Pads border = merged_border(&pads, pool);
    if (!border_fits(&border, pool) || may_step_over(fact, pool) ||
        node_int(pool, "ceil_mode", 0) ||
        (input && node_is(ort_producer(edge->facts, input), "Pad")))
        return true;
    if (node_is(pool, "MaxPool"))
        return !is_never_negative(input) && fact->element != ELEMENT_UINT8;
    return node_opset(pool) >= OPSET_WITH_DILATED_AVERAGE && pads_are_uneven(&border);
}

bool pads_an_average(const Edge *edge)
{
    IntOperand pads;
    const Node *pool = padded_pool(&pads, edge);
    return node_is(pool, "AveragePool") && !node_int(pool, "count_include_pad", 0);
}

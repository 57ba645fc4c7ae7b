/* The ranges of operators that compute new numbers. */
#include <math.h>

#include "analysis/flow/quantized.h"
#include "analysis/flow/softmax.h"
#include "analysis/values/ranges/flow.h"
#include "analysis/weights/weights.h"
#include "infer/operands.h"
#include "ir/attribute.h"
#include "ir/query.h"

enum { MOST_BINS = 256, SAMPLED_WEIGHTS = 256 };

/* For activations that stay between their input and 0. */
static Interval shrunk(Interval a)
{
    return interval_hull(a, (Interval){0, 0, CERTAINTY_ESTIMATED});
}

static const struct {
    const char *op_type;
    double low, high;
} bounded[] = {
    {"Sigmoid", 0, 1},   {"HardSigmoid", 0, 1},
    {"Hardmax", 0, 1},   {"Tanh", -1, 1},
    {"Softsign", -1, 1}, {"Erf", -1, 1},
    {"Sin", -1, 1},      {"Cos", -1, 1},
    {"Sign", -1, 1},     {"Atan", -M_PI_2, M_PI_2},
};

static const struct {
    const char *op_type;
    Interval (*apply)(Interval a);
} unary[] = {
    {"Relu", interval_rectify},
    {"Neg", interval_negate},
    {"Abs", interval_absolute},
    {"Sqrt", interval_root},
    {"Exp", interval_exponential},
    {"Floor", interval_round},
    {"Ceil", interval_round},
    {"Round", interval_round},
    {"LeakyRelu", shrunk},
    {"HardSwish", shrunk},
    {"Gelu", shrunk},
    {"Mish", shrunk},
};

static const struct {
    const char *op_type;
    IntervalOperation *apply;
} binary[] = {
    {"Add", interval_sum},     {"Sum", interval_sum},      {"Sub", interval_difference},
    {"Mul", interval_product}, {"Div", interval_quotient}, {"Mod", interval_modulo},
    {"Pow", interval_power},   {"Min", interval_min},      {"Max", interval_max},
    {"Mean", interval_hull},
};

static const Range *map_parts(Ranges *ranges, const Range *range, Interval (*apply)(Interval a))
{
    Draft draft = draft_of(range);
    for (size_t i = 0; i < draft.count; i++)
        draft.parts[i].interval = apply(draft.parts[i].interval);
    return draft_finish(ranges, &draft);
}

static const Range *flow_bounded(Ranges *ranges, const Node *node, double low, double high)
{
    bool is_constant = range_as_part(flow_operand(ranges, node, 0)).is_constant;
    return range_uniform(ranges, (Interval){low, high, CERTAINTY_PROVEN}, is_constant);
}

static const Range *flow_softmax(Ranges *ranges, const Node *node)
{
    const Range *range = flow_bounded(ranges, node, 0, 1);
    Range *distribution = arena_copy(ranges->arena, range, 1, sizeof *range);
    if (!distribution)
        return range;
    distribution->is_distribution = true;
    return distribution;
}

static bool makes_integers(const Ranges *ranges, const Node *node)
{
    return !kernel_of(node) &&
           element_is_integer(fact_of(ranges->facts, node_output(node, 0))->element);
}

static const Range *flow_variadic(Ranges *ranges, const Node *node, IntervalOperation *operation)
{
    if (operation == interval_quotient && makes_integers(ranges, node))
        operation = interval_whole_quotient;
    const Range *range = flow_operand(ranges, node, 0);
    for (size_t i = 1; node_operand(node, i); i++)
        range = range_combined(ranges, range, flow_operand(ranges, node, i), operation);
    return range;
}

static Interval clip_limit(Ranges *ranges, const Node *node, size_t index, float absent)
{
    if (node_input(node, index))
        return flow_value(ranges, node->inputs[index])->whole;
    double limit = node_float(node, index == 1 ? "min" : "max", absent);
    return (Interval){limit, limit, CERTAINTY_PROVEN};
}

static const Range *flow_clip(Ranges *ranges, const Node *node)
{
    Interval low = clip_limit(ranges, node, 1, -INFINITY);
    Interval high = clip_limit(ranges, node, 2, INFINITY);
    const Range *range = flow_operand(ranges, node, 0);
    if (low.low != low.high || high.low != high.high)
        return map_parts(ranges, range, shrunk);
    Interval limits = {fmin(low.low, high.high), high.high, MIN(low.certainty, high.certainty)};
    Draft draft = draft_of(range);
    for (size_t i = 0; i < draft.count; i++)
        draft.parts[i].interval = interval_clip(draft.parts[i].interval, limits);
    return draft_finish(ranges, &draft);
}

/* Integers can wrap, so what they hold is proven no longer. */
static Interval estimated(Interval a)
{
    a.certainty = MIN(a.certainty, CERTAINTY_ESTIMATED);
    return a;
}

static const Range *flow_cast(Ranges *ranges, const Node *node)
{
    const Range *range = flow_value(ranges, node_input(node, 0));
    if (!makes_integers(ranges, node))
        return range;
    range = map_parts(ranges, range, interval_round);
    bool fits_any_type = range->whole.low >= 0 && range->whole.high <= INT8_MAX;
    return fits_any_type ? range : map_parts(ranges, range, estimated);
}

/* Of the first few elements. 0 unless the value is a stored float tensor. */
static double mean_magnitude(const Value *value)
{
    const Tensor *tensor = value_stored_tensor(value);
    if (!tensor_is_readable(tensor) || !element_is_float(tensor->type))
        return 0;
    size_t count = MIN(tensor->count, SAMPLED_WEIGHTS);
    double mean = 0;
    for (size_t i = 0; i < count; i++)
        mean += fabs(tensor_real(tensor, i)) / (double)count;
    tensor_release(tensor, 0, count);
    return isfinite(mean) ? mean : 0;
}

/* A head that gives pixels directly, as when its stride was folded in, has large parameters. */
static const Range *guess_layer(Ranges *ranges, const Node *node)
{
    const Value *output = node_output(node, 0);
    if (!output || !output->uses || !node_has_trait(output->uses->node, OP_MOVES_DATA))
        return &typical_range;
    double typical = typical_range.whole.high;
    double reach =
        fmax(typical * mean_magnitude(node_input(node, 1)), mean_magnitude(node_input(node, 2)));
    if (reach <= typical)
        return &typical_range;
    return range_uniform(ranges, (Interval){-reach, reach, CERTAINTY_GUESSED}, false);
}

/*
 * A learned layer gives the typical guess. But weighting a few fixed bins by a Softmax, as the
 * box decoder of YOLOv8 does, gives their mean.
 */
static const Range *flow_weighted(Ranges *ranges, const Node *node)
{
    for (size_t side = 0; side < 2; side++) {
        size_t bins;
        if (!range_of(ranges, node_operand(node, side))->is_distribution ||
            !fact_static_count(&bins, fact_of(ranges->facts, node_operand(node, 1 - side))) ||
            bins > MOST_BINS)
            continue;
        return range_uniform(ranges, shrunk(flow_operand(ranges, node, 1 - side)->whole), false);
    }
    return guess_layer(ranges, node);
}

static Interval indices_along(const Fact *fact, int64_t axis)
{
    size_t index;
    if (!fact_axis(&index, fact, axis))
        return (Interval)TYPICAL_INTERVAL;
    Interval size = interval_of_size(fact->dims[index]);
    return (Interval){0, fmax(size.high - 1, 0), size.certainty};
}

/* Each row is a batch index, a class and a box: the three axes of the scores. */
static const Range *flow_suppression(Ranges *ranges, const Node *node)
{
    Draft draft = {.axis = -1};
    for (int64_t axis = 0; axis < 3; axis++) {
        Interval indices = indices_along(fact_of(ranges->facts, node_input(node, 1)), axis);
        draft_add(&draft, (RangePart){.interval = estimated(indices), .end = axis + 1});
    }
    return draft_finish(ranges, &draft);
}

static const Range *flow_counting(Ranges *ranges, const Node *node, const char *op, size_t output)
{
    const Fact *input = fact_of(ranges->facts, node_input(node, 0));
    if (same_string(op, "ArgMax") || same_string(op, "ArgMin"))
        return range_uniform(ranges, indices_along(input, node_int(node, "axis", 0)), false);
    if (same_string(op, "TopK") && output == 1)
        return range_uniform(ranges, indices_along(input, node_int(node, "axis", -1)), false);
    if (same_string(op, "NonZero") && input->has_rank && input->rank == 1)
        return range_uniform(ranges, indices_along(input, 0), false);
    if (same_string(op, "NonMaxSuppression"))
        return flow_suppression(ranges, node);
    if (same_string(op, "Range"))
        return range_combined(ranges, flow_operand(ranges, node, 0), flow_operand(ranges, node, 1),
                              interval_hull);
    if (!same_string(op, "ConstantOfShape"))
        return NULL;
    const Tensor *fill = node_tensor(node, "value");
    return fill ? range_collapsed(ranges, range_of_tensor(ranges, fill))
                : range_uniform(ranges, (Interval){0, 0, CERTAINTY_PROVEN}, true);
}

const Range *flow_arithmetic(Ranges *ranges, const Node *node, size_t output)
{
    const char *op = node_float_op(node);
    if (node_is_weighted(node))
        return flow_weighted(ranges, node);
    if (node_ends_softmax(node))
        return flow_softmax(ranges, node);
    for (size_t i = 0; i < COUNT_OF(unary); i++)
        if (same_string(op, unary[i].op_type))
            return map_parts(ranges, flow_operand(ranges, node, 0), unary[i].apply);
    for (size_t i = 0; i < COUNT_OF(binary); i++)
        if (same_string(op, binary[i].op_type))
            return flow_variadic(ranges, node, binary[i].apply);
    for (size_t i = 0; i < COUNT_OF(bounded); i++)
        if (same_string(op, bounded[i].op_type))
            return flow_bounded(ranges, node, bounded[i].low, bounded[i].high);
    if (same_string(op, "Clip"))
        return flow_clip(ranges, node);
    if (same_string(op, "Cast") || same_string(op, "CastLike"))
        return flow_cast(ranges, node);
    return flow_counting(ranges, node, op, output);
}

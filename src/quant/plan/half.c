#include "quant/plan/half.h"

#include <math.h>

#include "analysis/flow/quantized.h"
#include "analysis/values/ranges.h"
#include "analysis/weights/weights.h"
#include "infer/signature.h"
#include "ir/attribute.h"
#include "quant/weights/tables.h"

#define LARGEST_HALF 65504.0
#define SMALLEST_NORMAL_HALF 0x1p-14
/* New samples pass the extremes that calibration saw. */
#define HEADROOM 2
/* An angle below this is within 0.004 of its float16. */
#define LARGEST_ANGLE 16
/* A difference so much smaller than its operands has lost six of their eleven bits. */
#define CANCELLATION 64

typedef struct {
    Recipe *recipe;
    const Facts *facts;
    Arena arena;
    const Ranges *ranges;
    Weights *weights;
    bool *needs_float; /* by value id: a reader magnifies its rounding */
} Planner;

/* Of the types that the operator's definition ties together, the one of its first float input. */
static uint8_t computing_group(const Facts *facts, const Node *node)
{
    const Signature *signature = node->domain[0] ? NULL : node_signature(node);
    for (size_t i = 0; signature && i < node->input_count; i++) {
        const Parameter *parameter = signature_input(signature, i);
        if (parameter && fact_of(facts, node->inputs[i])->element == ELEMENT_FLOAT)
            return parameter->types.tensors & TYPE_BIT(ELEMENT_FLOAT16) ? parameter->group : 0;
    }
    return 0;
}

static bool is_in_group(const Facts *facts, const Node *node, const Parameter *parameter)
{
    return parameter && parameter->group != 0 && parameter->group == computing_group(facts, node);
}

bool half_changes_input(const Facts *facts, const Node *node, size_t index)
{
    return node_input(node, index) &&
           is_in_group(facts, node, signature_input(node_signature(node), index));
}

bool half_changes_output(const Facts *facts, const Node *node, size_t index)
{
    return node_output(node, index) &&
           is_in_group(facts, node, signature_output(node_signature(node), index));
}

static bool has_half_form(const Facts *facts, const Node *node)
{
    if (computing_group(facts, node) == 0 || node->subgraphs.count > 0 || !node_input(node, 0) ||
        node_has_trait(node, OP_RANDOM | OP_RANKS | OP_CASTS))
        return false;
    bool has_result = false;
    for (size_t i = 0; i < node->output_count; i++) {
        if (!half_changes_output(facts, node, i))
            continue;
        if (fact_of(facts, node->outputs[i])->kind != TYPE_TENSOR)
            return false;
        has_result = true;
    }
    return has_result;
}

FloatReason half_rules_out(const PreparedModel *prepared, const Node *node)
{
    const NodeNotes *notes = notes_of(prepared, node);
    FloatReason reason = float_plan_verdict(prepared->plan, node).reason;
    bool is_for_integers = reason == FLOAT_NORM || reason == FLOAT_SOFTMAX ||
                           reason == FLOAT_INTERPOLATES ||
                           (reason == FLOAT_DIVISOR && node_reads_table(node));
    bool is_overruled =
        notes->is_forced && reason != FLOAT_NO_ACTIVATION && reason != FLOAT_DECIDES_SHAPE;
    if (reason != MAY_BE_INTEGER && !is_for_integers && !is_overruled)
        return reason;
    if (!notes->can_run)
        return FLOAT_NOT_RUNNABLE;
    return has_half_form(prepared->facts, node) ? MAY_BE_INTEGER : FLOAT_NO_HALF_FORM;
}

/* The largest magnitude that it is known to reach, or NAN. */
static double peak_of(Planner *planner, const Value *value)
{
    const WeightScan *scan = weights_scan(planner->weights, value);
    if (scan)
        return scan->peak;
    Source source = source_of(planner->recipe->prepared, value);
    if (source_is_seen(&source)) {
        Distribution distribution = {0};
        distribution_add(&distribution, &planner->arena, &source, NULL);
        Extremes seen = distribution_extremes(&distribution);
        return MAX(-seen.least, seen.greatest);
    }
    Interval bounds = range_of(planner->ranges, value)->whole;
    double bound = MAX(-bounds.low, bounds.high);
    return bounds.certainty == CERTAINTY_PROVEN && isfinite(bound) ? bound : NAN;
}

static bool is_any_of(const Node *node, const char *const *op_types)
{
    while (*op_types && !node_is(node, *op_types))
        op_types++;
    return *op_types;
}

/* Such as the squares of a variance, the usual cause of an overflow. */
static bool magnifies(const Node *node)
{
    static const char *const op_types[] = {
        "Cosh",      "CumSum",          "Exp",  "Pow", "ReduceL1", "ReduceLogSum", "ReduceProd",
        "ReduceSum", "ReduceSumSquare", "Sinh", NULL};
    return is_any_of(node, op_types) ||
           (node_is(node, "Mul") && node_input(node, 0) == node_input(node, 1));
}

/* No tensor shows these sums, and unlike LayerNormalization's they need not be float32. */
static bool sums_squares_inside(const Node *node)
{
    static const char *const op_types[] = {
        "GlobalLpPool", "LpNormalization", "LpPool", "MeanVarianceNormalization", "ReduceL2", NULL};
    return is_any_of(node, op_types);
}

/* Their small results round to 0 in float16, whose logarithm is infinite. */
static bool is_exponential_before_log(const Planner *planner, const Node *node)
{
    static const char *const op_types[] = {"Exp", "Sigmoid", "Softmax", NULL};
    if (!is_any_of(node, op_types) || !node_output(node, 0))
        return false;
    FOR_EACH_USE(use, node->outputs[0])
        if (node_is(use->node, "Log") ||
            float_plan_verdict(planner->recipe->prepared->plan, use->node).reason ==
                FLOAT_FEEDS_LOG)
            return true;
    return false;
}

/* Noise proves no bound, but what overflows on it is likely to on real samples. */
static bool is_out_of_range(const Planner *planner, double peak, const Value *value,
                            bool may_vanish)
{
    const double *on_noise = planner->recipe->prepared->noise_peaks;
    if (on_noise && on_noise[value->id] * HEADROOM > LARGEST_HALF)
        return true;
    return peak * (value->initializer ? 1 : HEADROOM) > LARGEST_HALF ||
           (peak > 0 && peak < SMALLEST_NORMAL_HALF && !may_vanish);
}

static bool is_bias(const Node *node, size_t index)
{
    if (!node_is(node, "Add") || node->input_count != 2)
        return index == 2 && node_is_weighted(node);
    const Value *other = node->inputs[1 - index];
    return node->inputs[index]->initializer && other && node_is_weighted(other->producer);
}

static FloatReason check_ranges(Planner *planner, const Node *node)
{
    if (is_exponential_before_log(planner, node))
        return FLOAT_FEEDS_LOG;
    if (sums_squares_inside(node))
        return FLOAT_OUT_OF_RANGE;
    for (size_t i = 0; i < node->input_count; i++) {
        if (half_changes_input(planner->facts, node, i) &&
            is_out_of_range(planner, peak_of(planner, node->inputs[i]), node->inputs[i],
                            is_bias(node, i)))
            return FLOAT_OUT_OF_RANGE;
    }
    for (size_t i = 0; i < node->output_count; i++) {
        if (!half_changes_output(planner->facts, node, i))
            continue;
        double peak = peak_of(planner, node->outputs[i]);
        if (is_out_of_range(planner, peak, node->outputs[i], false))
            return FLOAT_OUT_OF_RANGE;
        if (isnan(peak) && magnifies(node))
            return FLOAT_UNBOUNDED;
    }
    return MAY_BE_INTEGER;
}

/* Whether a small relative error of that input can become a large one. */
static bool magnifies_rounding(Planner *planner, const Node *node, size_t index)
{
    static const char *const steps[] = {"Ceil", "Floor", "Mod", "Round", NULL};
    static const char *const waves[] = {"Cos", "Sin", "Tan", NULL};
    const Value *input = node->inputs[index], *output = node_output(node, 0);
    if (!output || fact_of(planner->facts, input)->element != ELEMENT_FLOAT)
        return false;
    if (is_any_of(node, steps) || (node_has_trait(node, OP_CASTS) &&
                                   element_is_integer(fact_of(planner->facts, output)->element)))
        return true;
    if (is_any_of(node, waves))
        return !(peak_of(planner, input) <= LARGEST_ANGLE);
    return (node_is(node, "Sub") || node_is(node, "Add")) &&
           peak_of(planner, input) > CANCELLATION * peak_of(planner, output);
}

static bool makes_what_needs_float(const Planner *planner, const Node *node)
{
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i] && planner->needs_float[node->outputs[i]->id])
            return true;
    return false;
}

/* The need goes back to the layer before, which meets it. */
static void spread_needs(Planner *planner, const NodeList *nodes)
{
    for (size_t i = nodes->count; i-- > 0;) {
        const Node *node = nodes->items[i];
        if (node_has_trait(node, OP_READS_SHAPE))
            continue;
        bool is_needed = makes_what_needs_float(planner, node), is_exact = is_needed;
        for (size_t k = 0; k < node->input_count; k++) {
            if (!node->inputs[k] ||
                !((is_needed && !node_is_layer(node)) || magnifies_rounding(planner, node, k)))
                continue;
            planner->needs_float[node->inputs[k]->id] = is_exact = true;
        }
        if (is_exact)
            node_choice(planner->recipe, node)->reason = FLOAT_NEEDS_DIGITS;
    }
}

static bool follows_half(const Planner *planner, const Node *node)
{
    for (size_t i = 0; i < node->input_count; i++) {
        const Node *source = node->inputs[i] ? node->inputs[i]->producer : NULL;
        if (source && node_choice(planner->recipe, source)->precision == PRECISION_HALF)
            return true;
    }
    return false;
}

static FloatReason reason_for(Planner *planner, const Node *node, const NodePrecision *limits)
{
    const NodeNotes *notes = notes_of(planner->recipe->prepared, node);
    if (notes->reason || notes->is_kept)
        return notes->reason ? notes->reason : FLOAT_KEPT;
    if (limits && limits[node->id] != PRECISION_HALF && limits[node->id] < PRECISION_STATIC)
        return FLOAT_RECOVERED;
    if (notes->is_forced)
        return MAY_BE_INTEGER;
    FloatReason reason = node_choice(planner->recipe, node)->reason;
    reason = reason ? reason : check_ranges(planner, node);
    if (reason || node_is_layer(node) || node_reads_table(node) || follows_half(planner, node))
        return reason;
    return FLOAT_FOLLOWS_FLOAT;
}

void half_place(Recipe *recipe, const NodePrecision *limits)
{
    const Model *model = recipe->prepared->model;
    Planner planner = {.recipe = recipe, .facts = recipe->prepared->facts};
    planner.ranges = ranges_find(&planner.arena, model, planner.facts);
    planner.weights = weights_new(&planner.arena, model);
    planner.needs_float = ARENA_ARRAY(&planner.arena, bool, model->values.count);
    NodeList nodes = {0};
    FOR_EACH_NODE_DEEP(node, model->graph)
        VECTOR_PUSH(&planner.arena, &nodes, node);
    if (!planner.arena.failed)
        spread_needs(&planner, &nodes);
    for (size_t i = 0; i < nodes.count && !planner.arena.failed; i++) {
        FloatReason reason = reason_for(&planner, nodes.items[i], limits);
        *node_choice(recipe, nodes.items[i]) =
            (NodeChoice){.precision = reason ? PRECISION_FLOAT : PRECISION_HALF, .reason = reason};
    }
    recipe->arena.failed |= planner.arena.failed;
    arena_free(&planner.arena);
}

#include <math.h>

#include "analysis/flow/quantized.h"
#include "analysis/values/ranges.h"
#include "ir/attribute.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "passes/handover/rescue/steps.h"

enum { OPSET_OF_CLIP_INPUTS = 11 };

/* Of a step: how near a grid's end is to the bound of the Clip that put it there. */
static const double BOUND_TOLERANCE = 1e-3;

typedef struct {
    PassContext *context;
    const FloatPlan *plan;
    const Ranges *ranges;
} Bypass;

/* Other whole numbers are more often the largest class or coordinate that calibration saw. */
static double folded_ceiling(const Grid *grid)
{
    static const double usual[] = {1, 6, 255};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (fabs(grid->high - usual[i]) < BOUND_TOLERANCE * grid->step)
            return usual[i];
    return INFINITY;
}

static bool may_have_lost_activation(const FloatPlan *plan, const Value *value)
{
    return value->producer && float_plan_is_activation(plan, value) &&
           !node_has_trait(value->producer, OP_MOVES_DATA) && !node_is(value->producer, "Cast");
}

static Value *build_clip(const Builder *builder, Value *value, ElementType type, double low,
                         double high)
{
    if (low == 0 && isinf(high))
        return BUILD(builder, "Relu", value);
    if (model_opset(value->graph->model, "") >= OPSET_OF_CLIP_INPUTS)
        return BUILD(builder, "Clip", value, build_scalar(builder, "low", type, low),
                     build_scalar(builder, "high", type, high));
    Value *clipped = BUILD(builder, "Clip", value);
    node_set_float(producer_of(clipped), "min", (float)low);
    node_set_float(producer_of(clipped), "max", (float)high);
    return clipped;
}

/*
 * Quantizers drop a Relu or a Clip and let the Q's saturation do its work. So where the grid
 * starts at 0, that bound is kept, and with it an upper one such as ReLU6's.
 */
static Value *keep_bounds(const Bypass *bypass, Node *dequantize, Value *original)
{
    Grid grid;
    Encoding encoding = operand_encoding(dequantize, 0);
    if (!encoding_grid(&grid, encoding) || grid.low != 0 ||
        !may_have_lost_activation(bypass->plan, original))
        return original;
    Interval known = range_of(bypass->ranges, original)->whole;
    if (known.certainty != CERTAINTY_PROVEN)
        known = (Interval){.low = -INFINITY, .high = INFINITY};
    double ceiling = folded_ceiling(&grid);
    bool needs_high = known.high > ceiling;
    if (known.low >= 0 && !needs_high)
        return original;
    Builder builder = builder_before(dequantize);
    return build_clip(&builder, original, value_fixed_tensor(encoding.scale)->type, 0,
                      needs_high ? ceiling : INFINITY);
}

/* The tensor that the DQ gives back rounded, if a Q with the same encoding feeds it. */
static Value *original_of(const Node *dequantize)
{
    const Node *quantize = producer_of(node_input(dequantize, 0));
    if (!node_is_quantize(quantize) || !node_output(dequantize, 0))
        return NULL;
    Encoding written = output_encoding(quantize);
    Encoding read = operand_encoding(dequantize, 0);
    bool is_same = (written.scale == read.scale && written.zero_point == read.zero_point) ||
                   encodings_equal(written, read);
    return is_same ? node_input(quantize, 0) : NULL;
}

/* An integer node in the body of the network needs its Q, and so its readers gain little. */
static bool is_better_unrounded(const FloatPlan *plan, const Value *original)
{
    const Node *producer = original->producer;
    return !producer || !float_plan_allows(plan, producer) ||
           float_plan_is_last_layer(plan, producer);
}

/* A last layer whose result is the model's output has no decode to protect. */
static bool frees_output(const FloatPlan *plan, const Value *rounded, const Value *original)
{
    return value_is_output(rounded) && original->producer &&
           !float_plan_is_last_layer(plan, original->producer);
}

static void bypass_pair(const Bypass *bypass, Node *dequantize, Value *original)
{
    PassContext *context = bypass->context;
    Value *rounded = dequantize->outputs[0];
    VECTOR(Use) wanted = {0};
    FOR_EACH_USE(use, rounded)
        if (!float_plan_allows(bypass->plan, use->node) || use_wants_exact(bypass->plan, use))
            VECTOR_PUSH(&context->scratch, &wanted, *use);
    bool is_output = frees_output(bypass->plan, rounded, original);
    bool is_harmful = is_output;
    for (size_t i = 0; i < wanted.count; i++)
        is_harmful |= use_wants_exact(bypass->plan, &wanted.items[i]);
    if (!is_harmful)
        return;

    Value *exact = keep_bounds(bypass, dequantize, original);
    if (!exact)
        return;
    for (size_t i = 0; i < wanted.count; i++)
        node_set_input(wanted.items[i].node, wanted.items[i].index, exact);
    if (is_output) {
        Builder builder = builder_before(dequantize);
        node_set_output(build_node(&builder, "Identity", VALUES(exact)), 0, rounded);
        node_remove(dequantize);
    }
    pass_report(context, "stopped rounding %s", pass_value_name(context, original));
}

void bypass_rounding(PassContext *context, const Facts *facts, const FloatPlan *plan)
{
    Bypass bypass = {context, plan, ranges_find(&context->scratch, context->model, facts)};
    /* Chosen first: a bypass may put a node that the plan does not know before the next pair. */
    NodeList chosen = {0};
    FOR_EACH_NODE_DEEP(node, context->model->graph) {
        const Value *original = node_is_dequantize(node) ? original_of(node) : NULL;
        if (original && is_better_unrounded(plan, original))
            VECTOR_PUSH(&context->scratch, &chosen, node);
    }
    for (size_t i = 0; i < chosen.count && !context->model->arena.failed; i++)
        bypass_pair(&bypass, chosen.items[i], original_of(chosen.items[i]));
}

#include "analysis/flow/float_plan.h"

#include "analysis/flow/layers.h"
#include "analysis/flow/quantized.h"
#include "analysis/flow/resampling.h"
#include "analysis/flow/shape_operands.h"
#include "analysis/values/extremes.h"
#include "ir/attribute.h"
#include "ir/query.h"

/* A spectrogram has a transform and a filter bank before its Log, and perhaps a pre-emphasis. */
enum { FRONT_END_DEPTH = 3 };

struct FloatPlan {
    const Facts *facts;
    Layers layers;
    size_t node_count, value_count;
    const Node *const *deciders; /* by value id: the node whose shape it decides */
    FloatVerdict *verdicts;      /* by node id */
    const Node **causes;         /* by value id, for the reason that is being spread */
    const Extreme *extremes;     /* by value id */
};

static void keep_float(FloatPlan *plan, const Node *node, FloatReason reason, const Node *cause)
{
    if (plan->verdicts[node->id].reason == MAY_BE_INTEGER)
        plan->verdicts[node->id] = (FloatVerdict){reason, cause};
}

static bool is_op(const Node *node, const char *op_type)
{
    return same_string(node_float_op(node), op_type);
}

static bool any_is_real(const FloatPlan *plan, Value *const *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ElementType element = fact_of(plan->facts, values[i])->element;
        if (values[i] && (element == ELEMENT_UNDEFINED || element_is_float(element)))
            return true;
    }
    return false;
}

static bool makes_activation(const FloatPlan *plan, const Node *node)
{
    for (size_t i = 0; i < node->output_count; i++)
        if (float_plan_is_activation(plan, node->outputs[i]))
            return true;
    return false;
}

static void forget_causes(FloatPlan *plan)
{
    memset(plan->causes, 0, plan->value_count * sizeof *plan->causes);
}

static const Node *cause_among_outputs(const FloatPlan *plan, const Node *node)
{
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i] && plan->causes[node->outputs[i]->id])
            return plan->causes[node->outputs[i]->id];
    return NULL;
}

/* Reasons that spread from an input back towards what computes it. */

typedef struct {
    FloatReason reason;
    bool (*needs_exact)(const FloatPlan *plan, const Node *node, size_t index);
    bool (*includes)(const FloatPlan *plan, const Node *node, const Node *cause);
} Demand;

static bool is_unweighted(const FloatPlan *plan, const Node *node, const Node *cause)
{
    (void)cause;
    return !plan->layers.learned[node->id] && !node_is_weighted(node);
}

static bool is_log_input(const FloatPlan *plan, const Node *node, size_t index)
{
    return node_is(node, "Log") && float_plan_is_activation(plan, node->inputs[index]);
}

/* Before an exponential, an absolute error is the relative one that a Log can bear. */
static bool computes_log_input(const FloatPlan *plan, const Node *node, const Node *log)
{
    if (is_op(node, "Exp") || is_op(node, "Sigmoid") || is_op(node, "Softmax"))
        return false;
    const Value *input = node_input(log, 0);
    bool is_front_end = input && plan->layers.streams[input->id].depth <= FRONT_END_DEPTH &&
                        layers_follow(&plan->layers, log);
    return is_front_end || is_unweighted(plan, node, log);
}

static bool is_norm_input(const FloatPlan *plan, const Node *node, size_t index)
{
    /* In inference a BatchNormalization is only a scale and a shift. */
    return node_has_trait(node, OP_NORMALIZES) && !node_is(node, "BatchNormalization") &&
           !is_op(node, "Softmax") && !node_is(node, "LogSoftmax") &&
           float_plan_is_activation(plan, node->inputs[index]);
}

static bool is_residual_stream(const FloatPlan *plan, const Node *node, const Node *cause)
{
    (void)plan, (void)cause;
    return is_op(node, "Add") || is_op(node, "Sum") || node_is_conversion(node) ||
           node_has_trait(node, OP_MOVES_DATA);
}

static bool is_divisor(const FloatPlan *plan, const Node *node, size_t index)
{
    bool divides = (node_is(node, "Div") && index == 1) || node_is(node, "Reciprocal");
    return divides && float_plan_is_activation(plan, node->inputs[index]);
}

static const Demand log_demand = {FLOAT_FEEDS_LOG, is_log_input, computes_log_input};
static const Demand norm_demand = {FLOAT_NORM, is_norm_input, is_residual_stream};
static const Demand divisor_demand = {FLOAT_DIVISOR, is_divisor, is_unweighted};

static void spread_backward(FloatPlan *plan, const Demand *demand)
{
    forget_causes(plan);
    for (size_t i = plan->layers.order.count; i-- > 0;) {
        const Node *node = plan->layers.order.items[i];
        const Node *cause = cause_among_outputs(plan, node);
        if (cause && !node_has_trait(node, OP_READS_SHAPE) && demand->includes(plan, node, cause)) {
            keep_float(plan, node, demand->reason, cause);
            for (size_t j = 0; j < node_source_count(node); j++)
                if (node_source(node, j))
                    plan->causes[node_source(node, j)->id] = cause;
        }
        for (size_t j = 0; j < node->input_count; j++) {
            if (!node->inputs[j] || !demand->needs_exact(plan, node, j))
                continue;
            plan->causes[node->inputs[j]->id] = node;
            keep_float(plan, node, demand->reason, node);
        }
    }
}

/* Reasons that spread forward. */

static const Node *cause_among_sources(const FloatPlan *plan, const Node *node)
{
    for (size_t i = 0; i < node_source_count(node); i++)
        if (node_source(node, i) && plan->causes[node_source(node, i)->id])
            return plan->causes[node_source(node, i)->id];
    return NULL;
}

/* More layers may be integer once the sizes are certain again, as after a masked assignment. */
static bool size_is_certain_again(const FloatPlan *plan, const Value *value)
{
    const Fact *fact = fact_of(plan->facts, value);
    return plan->layers.streams[value->id].feeds_layer && fact->has_rank &&
           element_is_float(fact->element) && !fact_depends_on_data(fact);
}

static void spread_data_dependence(FloatPlan *plan)
{
    forget_causes(plan);
    for (size_t i = 0; i < plan->layers.order.count; i++) {
        const Node *node = plan->layers.order.items[i];
        const Node *cause = cause_among_sources(plan, node);
        if (!cause && node_has_trait(node, OP_DATA_DEPENDENT) && makes_activation(plan, node))
            cause = node;
        if (!cause)
            continue;
        keep_float(plan, node, FLOAT_DATA_DEPENDENT, cause);
        for (size_t j = 0; j < node->output_count; j++)
            if (node->outputs[j] && !size_is_certain_again(plan, node->outputs[j]))
                plan->causes[node->outputs[j]->id] = cause;
    }
}

/* A mask that was stored as integers shows only in its scale. */
static bool dequantizes_mask(const Node *node)
{
    const Tensor *integers =
        node_is_dequantize(node) ? value_fixed_tensor(node_input(node, 0)) : NULL;
    Grid grid;
    return integers && element_bits(integers->type) <= 16 &&
           encoding_grid(&grid, operand_encoding(node, 0)) && grid.low <= -MILDEST_MASK;
}

static bool makes_mask(const FloatPlan *plan, const Node *node)
{
    const Value *output = node_output(node, 0);
    bool is_extreme = output && plan->extremes[output->id].source && !value_fixed_tensor(output);
    return is_extreme || dequantizes_mask(node);
}

static bool carries_mask_on(const Node *node)
{
    return is_op(node, "Add") || is_op(node, "Sub") || is_op(node, "Where") ||
           is_op(node, "ReduceMax") || node_is_conversion(node) ||
           node_has_trait(node, OP_MOVES_DATA);
}

static void spread_masks(FloatPlan *plan)
{
    forget_causes(plan);
    for (size_t i = 0; i < plan->layers.order.count; i++) {
        const Node *node = plan->layers.order.items[i];
        const Node *earlier = cause_among_sources(plan, node);
        bool makes = makes_mask(plan, node);
        if (!earlier && !makes)
            continue;
        const Node *cause = earlier ? earlier : node;
        keep_float(plan, node, FLOAT_MASK, cause);
        for (size_t j = 0; j < node->output_count && (makes || carries_mask_on(node)); j++)
            if (node->outputs[j])
                plan->causes[node->outputs[j]->id] = cause;
    }
}

/* Reasons that a node has by itself. */

static void mark_size_arithmetic(FloatPlan *plan, const Node *node)
{
    if (!makes_activation(plan, node) && !any_is_real(plan, node->outputs, node->output_count) &&
        !node_is_quantize(node))
        keep_float(plan, node, FLOAT_NO_ACTIVATION, node);
}

static void mark_shape_operand(FloatPlan *plan, const Node *node)
{
    if (node_is_weighted(node) || node_has_trait(node, OP_DATA_DEPENDENT))
        return;
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i] && plan->deciders[node->outputs[i]->id])
            keep_float(plan, node, FLOAT_DECIDES_SHAPE, plan->deciders[node->outputs[i]->id]);
}

static void mark_decode(FloatPlan *plan, const Node *node)
{
    if (plan->layers.learned[node->id] || layers_follow(&plan->layers, node))
        return;
    const Value *output = node_output(node, 0);
    keep_float(plan, node, FLOAT_DECODE, output ? plan->layers.streams[output->id].layer : NULL);
}

static void mark_operator(FloatPlan *plan, const Node *node)
{
    if (is_op(node, "Softmax") || node_is(node, "LogSoftmax"))
        keep_float(plan, node, FLOAT_SOFTMAX, node);
    else if (node_resamples(node))
        keep_float(plan, node, FLOAT_INTERPOLATES, node);
    else if (!op_find(node) && !kernel_of(node))
        keep_float(plan, node, FLOAT_UNKNOWN_OPERATOR, node);
    else if (!makes_activation(plan, node) ||
             !(kernel_of(node) || any_is_real(plan, node->inputs, node->input_count) ||
               any_is_real(plan, node->outputs, node->output_count)))
        keep_float(plan, node, FLOAT_NO_ACTIVATION, node);
}

static void mark_each(FloatPlan *plan, void (*mark)(FloatPlan *plan, const Node *node))
{
    for (size_t i = 0; i < plan->layers.order.count; i++)
        mark(plan, plan->layers.order.items[i]);
}

const FloatPlan *float_plan_new(Arena *arena, const Model *model, const Facts *facts)
{
    FloatPlan *plan = ARENA_NEW(arena, FloatPlan);
    if (!plan)
        return NULL;
    *plan = (FloatPlan){.facts = facts,
                        .node_count = model->nodes.count,
                        .value_count = model->values.count,
                        .verdicts = ARENA_ARRAY(arena, FloatVerdict, model->nodes.count),
                        .causes = ARENA_ARRAY(arena, const Node *, model->values.count)};
    plan->deciders = shape_operands_find(arena, model);
    Weights *weights = weights_new(arena, model);
    plan->extremes = weights ? extremes_find(arena, model, facts, weights) : NULL;
    if (!layers_find(&plan->layers, arena, model))
        return NULL;
    mark_each(plan, mark_size_arithmetic);
    mark_each(plan, mark_shape_operand);
    spread_data_dependence(plan);
    mark_each(plan, mark_decode);
    spread_masks(plan);
    spread_backward(plan, &log_demand);
    spread_backward(plan, &norm_demand);
    spread_backward(plan, &divisor_demand);
    mark_each(plan, mark_operator);
    return plan;
}

FloatVerdict float_plan_verdict(const FloatPlan *plan, const Node *node)
{
    return node->id < plan->node_count ? plan->verdicts[node->id] : (FloatVerdict){0};
}

bool float_plan_is_learned(const FloatPlan *plan, const Node *node)
{
    return node->id < plan->node_count && plan->layers.learned[node->id];
}

bool float_plan_is_last_layer(const FloatPlan *plan, const Node *node)
{
    if (!float_plan_is_learned(plan, node))
        return false;
    for (size_t i = 0; i < node->output_count; i++) {
        const Value *output = node->outputs[i];
        if (output && output->id < plan->value_count &&
            plan->layers.streams[output->id].feeds_layer)
            return false;
    }
    return true;
}

bool float_plan_is_activation(const FloatPlan *plan, const Value *value)
{
    return value && value->id < plan->value_count && plan->layers.streams[value->id].is_activation;
}

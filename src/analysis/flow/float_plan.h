/*
 * What must stay float, decided by dataflow alone.
 *
 * A tensor may be rounded when the node that makes it, or a node that reads it, may be integer.
 * Whether an integer kernel exists, and is worth its Q and DQ, is for the quantizer to decide.
 *
 * The plan sees through Q, DQ and integer kernels, so on a quantized model it says what should
 * have stayed float. It covers subgraphs, and accepts unsorted and broken graphs.
 */
#ifndef ANALYSIS_FLOW_FLOAT_PLAN_H
#define ANALYSIS_FLOW_FLOAT_PLAN_H

#include "analysis/flow/float_reason.h"
#include "infer/facts.h"

typedef struct {
    FloatReason reason;
    const Node *cause;
} FloatVerdict;

typedef struct FloatPlan FloatPlan;

/* Lives in the arena, and describes the model as it is now. NULL when the arena fails. */
const FloatPlan *float_plan_new(Arena *arena, const Model *model, const Facts *facts);

/* A node made since the plan may be integer. */
FloatVerdict float_plan_verdict(const FloatPlan *plan, const Node *node);

static inline bool float_plan_allows(const FloatPlan *plan, const Node *node)
{
    return float_plan_verdict(plan, node).reason == MAY_BE_INTEGER;
}

/* Whether rounding around the node does harm, rather than being merely pointless. */
static inline bool float_plan_protects(const FloatPlan *plan, const Node *node)
{
    FloatReason reason = float_plan_verdict(plan, node).reason;
    return reason != MAY_BE_INTEGER && reason != FLOAT_UNKNOWN_OPERATOR &&
           reason != FLOAT_NO_ACTIVATION;
}

/* Whether it is a layer with trained weights. A decode's fixed convolution is none. */
bool float_plan_is_learned(const FloatPlan *plan, const Node *node);
/* Whether it is a learned layer whose output reaches no other. */
bool float_plan_is_last_layer(const FloatPlan *plan, const Node *node);
/* Whether the contents of the model's inputs, not just their sizes, reach the value. */
bool float_plan_is_activation(const FloatPlan *plan, const Value *value);

#endif

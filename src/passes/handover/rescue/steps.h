/* The steps of a rescue, in their order. Each needs a fresh plan. */
#ifndef PASSES_HANDOVER_RESCUE_STEPS_H
#define PASSES_HANDOVER_RESCUE_STEPS_H

#include "analysis/flow/float_plan.h"
#include "passes/pass.h"

/* Whether that reader should get the value as it was before any rounding. */
static inline bool use_wants_exact(const FloatPlan *plan, const Use *use)
{
    return float_plan_protects(plan, use->node) || node_input_decides_shape(use->node, use->index);
}

/* Spells each integer node that the plan protects as DQ, the float operator and Q. */
void raise_kernels(PassContext *context, const FloatPlan *plan);

/* Lets what must stay float read each tensor as it was before its Q and DQ. */
void bypass_rounding(PassContext *context, const Facts *facts, const FloatPlan *plan);

/* Stores again as float the rounded constants whose values can be told, and warns of the rest. */
void restore_constants(PassContext *context, const FloatPlan *plan);

#endif

/*
 * Activation functions, found by dataflow: elementwise nodes that compute one tensor from one other
 * and from constants, however an exporter spelled them.
 */
#ifndef QUANT_PLAN_ACTIVATION_H
#define QUANT_PLAN_ACTIVATION_H

#include "infer/facts.h"
#include "quant/plan/curve.h"

/* Zeroed, there is none. */
typedef struct {
    Curve curve;
    Value *input, *output;
    size_t node_count;
    const Node *gate; /* the Sigmoid of a SiLU, which nothing else reads */
} Activation;

typedef struct {
    const Activation **making, **after; /* by value id */
    const Activation **holding;         /* by node id */
} Activations;

/* Of a sorted model, subgraphs too. They live in the arena; false when that fails. */
bool activations_find(Activations *activations, Arena *arena, const Model *model,
                      const Facts *facts);

/* These never return NULL. The one whose result is `value`, which may be NULL. */
const Activation *activation_making(const Activations *activations, const Value *value);
/* The one that alone reads `value`. */
const Activation *activation_after(const Activations *activations, const Value *value);
/* The widest of which the node is a part. */
const Activation *activation_holding(const Activations *activations, const Node *node);

/* Whether it is the output of a SiLU's Sigmoid. */
bool value_is_gate(const Activations *activations, const Value *value);

/* Whether factors on its input must be undone before it, for all its nodes. */
static inline bool activation_needs_true_values(const Activation *activation)
{
    return activation->curve.kind == CURVE_STEPS && !activation->curve.commutes_with_scaling;
}

/* Whether it has several nodes, and no integer kernels to run them. */
static inline bool activation_is_spelled_out(const Activation *activation)
{
    return activation->node_count > 1 && !activation->gate;
}

#endif

/* A function of one number, such as an activation, that can be computed here. */
#ifndef QUANT_PLAN_CURVE_H
#define QUANT_PLAN_CURVE_H

#include "ir/model.h"
#include "quant/calibrate/statistics.h"

typedef struct CurveStep CurveStep;

typedef enum {
    CURVE_LINE,
    CURVE_CLIP,  /* Relu too. Rounding into a range can do its work */
    CURVE_SILU,  /* it has integer kernels */
    CURVE_STEPS, /* any other */
} CurveKind;

/* Zeroed, it changes nothing. */
typedef struct {
    CurveKind kind;
    float low, high; /* of a clip */
    const CurveStep *steps;
    size_t step_count;
    bool commutes_with_scaling; /* a positive factor may be applied before it as well as after */

    /* Where a constant differs between channels, as a PRelu's slope does; otherwise zeroed. */
    ChannelAxis axis;
    size_t channels, channel;
} Curve;

enum { MOST_CURVE_NODES = 12 };

/* Whether it is an elementwise operator that a curve can compute. Accepts NULL. */
bool node_can_join_curve(const Node *node);

/*
 * What the nodes, given in the order of running, make of `input`, whose rank is `rank` or, if
 * unknown, 0. A line when they only scale or shift it, or do not give a number for every input.
 */
Curve curve_of_nodes(Arena *arena, const Node *const *nodes, size_t count, const Value *input,
                     size_t rank);

float curve_at(const Curve *curve, float x);

#endif

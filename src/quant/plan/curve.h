/* Activation functions: finding them in a graph, and computing them. */
#ifndef QUANT_PLAN_CURVE_H
#define QUANT_PLAN_CURVE_H

#include "ir/model.h"

typedef enum {
    CURVE_LINE,
    CURVE_CLIP, /* Relu too */
    CURVE_LEAKY,
    CURVE_SIGMOID,
    CURVE_SILU,
    CURVE_HARD_SWISH,
} CurveKind;

/* Zeroed, it changes nothing. */
typedef struct {
    CurveKind kind;
    float low, high; /* of a clip */
    float slope;     /* of a leaky Relu below 0 */
} Curve;

float curve_at(Curve curve, float x);
/* Where a curve that dips below 0 and returns is lowest; otherwise 0. */
float curve_dip(Curve curve);
/* Whether a positive factor may be applied before it as well as after. */
bool curve_commutes_with_scaling(Curve curve);

typedef struct {
    Curve curve;
    Value *input, *output; /* NULL when there is no activation */
    Node *gate;            /* the Sigmoid of a SiLU, which nothing else reads */
} Activation;

/* The one whose result is `value`. */
Activation activation_making(const Value *value);
/* The one that alone reads `value`. */
Activation activation_after(const Value *value);
/* Whether it is the output of a SiLU's Sigmoid. */
bool value_is_gate(const Value *value);

#endif

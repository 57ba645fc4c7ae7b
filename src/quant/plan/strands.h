/*
 * Which channels of a graph can be scaled without changing what it computes.
 *
 * A strand is one output channel of a Conv, followed through activations, pools, Concat, Split and
 * residual Adds to the layers that read it. Those can undo any factor in their weights.
 */
#ifndef QUANT_PLAN_STRANDS_H
#define QUANT_PLAN_STRANDS_H

#include "quant/plan/recipe.h"

typedef struct {
    bool is_pinned;   /* something reads it that cannot undo a factor */
    bool is_gated;    /* it passes a SiLU, whose Sigmoid then needs a Mul to undo the factor */
    bool is_entry;    /* the factor needs a node on floats */
    double size;      /* elements, where its Conv makes it */
    double cost;      /* elements that the Muls of its gates would work on */
    float reach;      /* the largest magnitude worth keeping */
    float ceiling;    /* of a Relu6 that it passes, which must not cut into that reach; or 0 */
    float importance; /* what it gives a reader, against the channel that gives that one most */
} Strand;

/* The strands of a value's channels. */
typedef struct {
    size_t *items; /* NULL when it has none */
    size_t count;
} Bundle;

typedef struct {
    VECTOR(Strand) all;
    VECTOR(size_t) joined; /* sets of strands that an Add made one; ask the leader */
    Bundle *bundles;       /* by value id */
    Bundle *entries;       /* by value id: of a float value that only a new node could scale */
} Strands;

/* Leaves `reach` and `importance` at 0. False when the arena fails. */
bool strands_trace(Strands *strands, Arena *arena, const Recipe *recipe);

#endif

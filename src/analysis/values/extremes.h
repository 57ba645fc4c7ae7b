/* Masks and fill values so large that they would set the scale of the tensor they end up in. */
#ifndef ANALYSIS_VALUES_EXTREMES_H
#define ANALYSIS_VALUES_EXTREMES_H

#include "analysis/weights/weights.h"
#include "infer/facts.h"

/* Masks begin at this magnitude. */
#define MILDEST_MASK 1e4

typedef struct {
    const Value *source; /* the constant, or NULL if the tensor holds nothing extreme */
    double number;
    const Node *entry; /* the node that first put it among ordinary numbers, or NULL */
} Extreme;

/*
 * By value id. An extreme number travels through data movement, Where, Cast, sums and Q/DQ, and is
 * gone after Softmax, Exp, a comparison or any other operator. NULL if the arena fails.
 */
const Extreme *extremes_find(Arena *arena, const Model *model, const Facts *facts,
                             Weights *weights);

typedef struct {
    double peak;
    double typical; /* nearly all magnitudes are below it */
} Outliers;

/* Whether a stored tensor has a few elements far larger than the rest, though not extreme. */
bool outliers_find(Outliers *outliers, Weights *weights, const Value *value);

#endif

/* Whether two runs of one model, with and without the optimizer, differ by more than rounding. */
#ifndef DEBUG_TOLERANCE_H
#define DEBUG_TOLERANCE_H

#include "ir/model.h"

typedef enum {
    TOLERANCE_NONE,   /* any difference counts */
    TOLERANCE_FINE,   /* each element must be near */
    TOLERANCE_COARSE, /* the tensor as a whole must be, since steps of rounding add up */
} Tolerance;

/* Coarse for a model that is quantized or works in 16-bit floats. */
Tolerance tolerance_of(const Model *model);

/* The distance between neighbouring numbers of a quantized value; 0 for any other. */
double value_step(const Value *value);

/* Appends how they differ, if they do: "changes 12 of its 400 elements, by up to 0.5". */
bool tensors_differ(Text *how, const Tensor *plain, const Tensor *optimized, Tolerance tolerance,
                    double step);

/* Whether the least change in its inputs can change its outputs wholly, as with TopK or Greater. */
bool node_is_discontinuous(const Node *node);

#endif

/* Choosing the range of an activation, and the scale and zero point that cover it. */
#ifndef QUANT_PLAN_RANGE_H
#define QUANT_PLAN_RANGE_H

#include "analysis/flow/quantized.h"
#include "quant/options.h"
#include "quant/plan/distribution.h"

typedef struct {
    int32_t least, greatest;
} IntegerLimits;

IntegerLimits integer_limits(ElementType type);

/* The options give the type and the symmetry. The range encloses 0. */
Extremes range_choose(const Distribution *distribution, Method method, const QuantOptions *options);

Grid grid_covering(Extremes range, const QuantOptions *options);
/* Its ends as float32, in which the runtime works. */
Extremes grid_range(Grid grid);

/* Signal to the noise of rounding and clipping, both after the activation. */
double grid_decibels(Grid grid, const Distribution *distribution);

#endif

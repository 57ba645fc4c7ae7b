/* Choosing the range of an activation, and the scale and zero point that cover it. */
#ifndef QUANT_PLAN_RANGE_H
#define QUANT_PLAN_RANGE_H

#include "quant/options.h"
#include "quant/plan/distribution.h"

/* real = (integer - zero_point) * step */
typedef struct {
    float step;
    int32_t zero_point;
} Scale;

typedef struct {
    int32_t least, greatest;
} IntegerLimits;

IntegerLimits integer_limits(ElementType type);

/* The options give the type and the symmetry. The range encloses 0. */
Extremes range_choose(const Distribution *distribution, Method method, const QuantOptions *options);

Scale scale_covering(Extremes range, const QuantOptions *options);
/* The reals that the ends of the type stand for. */
Extremes scale_range(Scale scale, ElementType type);

/* Signal to the noise of rounding and clipping, both after the activation. */
double scale_decibels(Scale scale, ElementType type, const Distribution *distribution);

#endif

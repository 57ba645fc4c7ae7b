/* The values that one scale must serve, as calibration saw them. */
#ifndef QUANT_PLAN_DISTRIBUTION_H
#define QUANT_PLAN_DISTRIBUTION_H

#include "quant/plan/source.h"

/* One channel of one tensor. */
typedef struct {
    const Histogram *histogram;
    Curve before; /* leads from the histogram to the tensor */
    Curve after;  /* follows the tensor, and decides what an error costs */
    float factor; /* by which the channel is stored larger */
    bool is_selective;
} Part;

typedef VECTOR(Part) Distribution;

Part source_part(const Source *source, size_t channel, float factor);

/* Adds each channel. `factors` may be NULL. */
void distribution_add(Distribution *distribution, Arena *arena, const Source *source,
                      const float *factors);

/* `mass` values, spread evenly from `low` to `high`. */
typedef struct {
    float low, high;
    double mass;
} Slab;

enum { MOST_SLABS = HISTOGRAM_BINS + 2, TAIL_SLABS = 6, MOST_UNSEEN_SLABS = 2 * TAIL_SLABS };

/* The values as they are stored, in no order. Returns how many slabs there are. */
size_t part_slabs(Slab slabs[MOST_SLABS], const Part *part);
/* The same in far fewer slabs, which are wider near 0. */
size_t part_rough_slabs(Slab slabs[MOST_SLABS], const Part *part);
/*
 * New samples will pass the extremes that were seen, above all in a channel that answers to a rare
 * thing. These stand for them: one more value on each side, spread over a falling tail.
 */
size_t part_unseen_slabs(Slab slabs[MOST_UNSEEN_SLABS], const Part *part);
/* What a stored value becomes after the activation, in stored units. */
float part_effect(const Part *part, float value);

/* What a slab becomes after the activation. */
typedef struct {
    double mean;
    double sensitivity; /* the squared error that noise of variance 1 in its values would cause */
} Effect;

Effect slab_effect(const Slab *slab, const Part *part);

double part_variance(const Part *part);
/* The share of a small error's variance that is left after the activation. */
double part_squared_slope(const Part *part);

/* They enclose 0. */
Extremes distribution_extremes(const Distribution *distribution);
/* The same with the unseen slabs. */
Extremes distribution_unseen_extremes(const Distribution *distribution);
/* Fills even cells over `span` with the mass that falls in each, and returns all of it. */
double distribution_spread(double *cells, size_t count, Extremes span,
                           const Distribution *distribution);

#endif

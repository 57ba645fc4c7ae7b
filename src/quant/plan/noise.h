/*
 * The harm of rounding, as a function of the channels' factors.
 *
 * A tensor's step follows its widest channel as stored, and a channel's noise is that step over its
 * factor. A layer's weights mirror this: they shrink by the factors, and their errors are
 * multiplied by the inputs as stored. With a norm in place of each maximum, the harm is convex in
 * the logarithms of the factors.
 */
#ifndef QUANT_PLAN_NOISE_H
#define QUANT_PLAN_NOISE_H

#include "quant/plan/channel_groups.h"

enum { NORM_ORDER = 8 };

typedef struct {
    double harm;      /* at a range of 1 and a factor of 1 */
    double low, high; /* how far it reaches below and above 0 */
} ChannelNoise;

/* Of one tensor, or of the weights of one layer. */
typedef struct {
    ChannelMap map;
    ChannelNoise *channels; /* incomplete if their arena fails */
    bool is_of_weights;
} Noise;

/* How fast the harm rises and falls with the logarithm of one factor. */
typedef struct {
    double rise, fall;
} Pull;

/* Fills the channels of a noise that has its map. */
void noise_of_tensor(Noise *noise, const Recipe *recipe, const Value *value,
                     const double *sensitivities);
/* `map` is that of the layer's input. The harm is closest to the truth near `factors`. */
Noise noise_of_weights(Arena *arena, const Recipe *recipe, const Node *node, ChannelMap map,
                       const double *row_sensitivities, const float *factors);

/* Here and above, `factors` and `pulls` go by group. Either may be NULL; `pulls` is added to. */
double noise_harm(Pull *pulls, const Noise *noise, const float *factors);

#endif

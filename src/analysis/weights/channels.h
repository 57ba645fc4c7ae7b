/* Output channels of a weighted node that 8 bits serve badly. */
#ifndef ANALYSIS_WEIGHTS_CHANNELS_H
#define ANALYSIS_WEIGHTS_CHANNELS_H

#include "analysis/weights/weights.h"

typedef struct {
    size_t count;
    size_t worst; /* a channel, with its largest weight and its bias */
    double peak, bias;
} DeadChannels;

/* Channels whose weights are so small that the bias, at their scale, would not fit in int32. */
DeadChannels dead_channels_find(Weights *weights, const Node *node);

typedef struct {
    size_t weakest, strongest;
    double low, high; /* their largest weights */
    size_t weak_count, channel_count;
} UnevenChannels;

/* Whether many living channels are far weaker than the strongest, or the next layer amplifies one.
 */
bool uneven_channels_find(UnevenChannels *uneven, Arena *arena, Weights *weights, const Node *node);

#endif

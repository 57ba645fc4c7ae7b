#include "analysis/channels.h"

#include <math.h>

#include "ir/query.h"

/* A bias is stored at the input's scale times the weight's. This input runs from 0 to 1. */
static const double typical_input_scale = 1.0 / UINT8_MAX;
/* A channel this much weaker than the strongest keeps two or three of 256 levels. */
static const double uneven_ratio = 100;
/* One this much weaker was switched off in training, and carries nothing. */
static const double dead_ratio = 1e5;
static const double least_weak_share = 0.2;

static const WeightScan *channels_of(Weights *weights, const Node *node)
{
    const Value *weight = node_input(node, 1);
    const Tensor *tensor = value_stored_tensor(weight);
    int axis = tensor ? weight_output_axis(node, tensor->rank) : NO_CHANNEL_AXIS;
    if (axis == NO_CHANNEL_AXIS)
        return NULL;
    const WeightScan *scan = weights_scan(weights, weight);
    return scan && (int64_t)scan->channel_count == tensor->dims[axis] ? scan : NULL;
}

DeadChannels dead_channels_find(Weights *weights, const Node *node)
{
    DeadChannels dead = {0};
    const Tensor *biases = value_stored_tensor(node_input(node, 2));
    const WeightScan *scan = tensor_is_readable(biases) ? channels_of(weights, node) : NULL;
    if (!scan || biases->count != scan->channel_count)
        return dead;

    double worst = 0;
    for (size_t channel = 0; channel < scan->channel_count; channel++) {
        /* Quantizers give a channel of exact zeros the scale 1. */
        double peak = scan->channel_peaks[channel], bias = tensor_real(biases, channel);
        if (peak == 0 || !isfinite(bias))
            continue;
        double stored = fabs(bias) / (typical_input_scale * peak / INT8_MAX);
        if (stored <= INT32_MAX)
            continue;
        if (stored > worst) {
            worst = stored;
            dead = (DeadChannels){dead.count, channel, peak, bias};
        }
        dead.count++;
    }
    return dead;
}

bool uneven_channels_find(UnevenChannels *uneven, Weights *weights, const Node *node)
{
    const WeightScan *scan = channels_of(weights, node);
    if (!scan || scan->peak == 0)
        return false;
    *uneven = (UnevenChannels){
        .low = scan->peak, .high = scan->peak, .channel_count = scan->channel_count};
    for (size_t channel = 0; channel < scan->channel_count; channel++) {
        double peak = scan->channel_peaks[channel];
        if (peak == scan->peak)
            uneven->strongest = channel;
        if (peak * dead_ratio < scan->peak || peak * uneven_ratio > scan->peak)
            continue;
        uneven->weak_count++;
        if (peak < uneven->low) {
            uneven->low = peak;
            uneven->weakest = channel;
        }
    }
    return (double)uneven->weak_count >= least_weak_share * (double)scan->channel_count;
}

#include "analysis/weights/channels.h"

#include <math.h>

#include "infer/op.h"
#include "ir/attribute.h"
#include "ir/query.h"

/* A bias is stored at the input's scale times the weight's. This input runs from 0 to 1. */
static const double typical_input_scale = 1.0 / UINT8_MAX;
/* A channel this much weaker than the strongest keeps two or three of 256 levels. */
static const double uneven_ratio = 100;
/* One this much weaker was switched off in training, and carries nothing. */
static const double dead_ratio = 1e5;
static const double least_weak_share = 0.2;
/* A channel this much weaker counts alone, if the next layer raises it to this share of the top. */
static const double amplified_ratio = 50, audible_share = 0.1;

enum { LONGEST_GAP = 4 }; /* in nodes, from one layer to the next */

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
    if (!scan || scan->channel_count == 0 || biases->count % scan->channel_count != 0)
        return dead;

    double worst = 0;
    for (size_t channel = 0; channel < biases->count; channel++) {
        /* The groups of a ConvTranspose share their scales. A channel of zeros gets the scale 1. */
        double peak = scan->channel_peaks[channel % scan->channel_count];
        double bias = tensor_real(biases, channel);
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

/* The one weighted node that reads the output, past nodes that keep each channel's gain. */
static const Node *next_layer(const Node *node)
{
    for (size_t steps = 0; node && steps < LONGEST_GAP; steps++) {
        const Value *output = node_output(node, 0);
        node = output ? value_only_user(output) : NULL;
        if (node && node_has_trait(node, OP_WEIGHTED))
            return node_input(node, 0) == output ? node : NULL;
        if (!node_is(node, "Relu") && !node_is(node, "LeakyRelu") && !node_is(node, "PRelu") &&
            !node_is(node, "Clip") && !node_is(node, "MaxPool") && !node_is(node, "AveragePool"))
            return NULL;
    }
    return NULL;
}

/* The largest weight that the next layer gives to each of the channels, or NULL. */
static const float *next_gains(Arena *arena, const Node *node, size_t channel_count)
{
    const Node *next = next_layer(node);
    const Tensor *tensor = next ? value_stored_tensor(node_input(next, 1)) : NULL;
    if (!tensor || !tensor_is_readable(tensor) || !element_is_float(tensor->type))
        return NULL;
    int output_axis = weight_output_axis(next, tensor->rank);
    if (output_axis != 0 && output_axis != 1)
        return NULL;
    bool is_depthwise = node_int(next, "group", 1) == (int64_t)channel_count;
    WeightScan scan = weight_scan(arena, tensor, is_depthwise ? 0 : 1 - output_axis);
    return scan.channel_count == channel_count ? scan.channel_peaks : NULL;
}

static void note_weak(UnevenChannels *uneven, size_t channel, double peak)
{
    uneven->weak_count++;
    if (peak < uneven->low) {
        uneven->low = peak;
        uneven->weakest = channel;
    }
}

static bool many_are_weak(UnevenChannels *uneven, const WeightScan *scan)
{
    for (size_t channel = 0; channel < scan->channel_count; channel++) {
        double peak = scan->channel_peaks[channel];
        if (peak * dead_ratio >= scan->peak && peak * uneven_ratio <= scan->peak)
            note_weak(uneven, channel, peak);
    }
    return (double)uneven->weak_count >= least_weak_share * (double)scan->channel_count;
}

/* Even one weak channel does harm, if the next layer makes as much of it as of any other. */
static bool weak_are_amplified(UnevenChannels *uneven, const WeightScan *scan, const float *gains)
{
    double loudest = 0;
    for (size_t channel = 0; channel < scan->channel_count; channel++)
        loudest = fmax(loudest, (double)scan->channel_peaks[channel] * gains[channel]);
    for (size_t channel = 0; channel < scan->channel_count; channel++) {
        double peak = scan->channel_peaks[channel];
        if (peak * amplified_ratio <= scan->peak && peak * gains[channel] > loudest * audible_share)
            note_weak(uneven, channel, peak);
    }
    return uneven->weak_count > 0;
}

bool uneven_channels_find(UnevenChannels *uneven, Arena *arena, Weights *weights, const Node *node)
{
    const WeightScan *scan = channels_of(weights, node);
    if (!scan || scan->peak == 0)
        return false;
    UnevenChannels none = {
        .low = scan->peak, .high = scan->peak, .channel_count = scan->channel_count};
    bool has_weak = false;
    for (size_t channel = 0; channel < scan->channel_count; channel++) {
        has_weak |= scan->channel_peaks[channel] * amplified_ratio <= scan->peak;
        if (scan->channel_peaks[channel] == scan->peak)
            none.strongest = channel;
    }
    *uneven = none;
    if (many_are_weak(uneven, scan))
        return true;
    *uneven = none;
    const float *gains = has_weak ? next_gains(arena, node, scan->channel_count) : NULL;
    return gains && weak_are_amplified(uneven, scan, gains);
}

#include "quant/calibrate/observe.h"

#include "base/random.h"

static bool view_channels(ChannelView *view, const Tensor *tensor, const TensorStatistics *wanted,
                          size_t lanes)
{
    *view = (ChannelView){(const void *)tensor->payload.data, 1, 1, tensor->count, lanes};
    if (wanted->axis == AXIS_NONE)
        return true;
    size_t axis = wanted->axis == AXIS_SECOND ? 1 : tensor->rank - 1;
    size_t stored = (wanted->channels + lanes - 1) / lanes * lanes;
    if (axis >= tensor->rank || (size_t)tensor->dims[axis] != stored)
        return false;
    for (size_t i = 0; i < axis; i++)
        view->outer *= (size_t)tensor->dims[i];
    view->channels = wanted->channels;
    view->inner = tensor->count / view->outer / stored;
    return true;
}

static uint64_t seed_of_map(const ChannelView *view, uint64_t seed, size_t channel, size_t outer)
{
    return random_at(seed, channel * view->outer + outer);
}

static void count_channels(Histogram *histograms, const Binner *binner, const ChannelView *view,
                           uint64_t seed)
{
    for (size_t channel = 0; channel < view->channels; channel++) {
        const float *values = view_channel(view, channel);
        if (channel + 1 < view->channels)
            histogram_prefetch(&histograms[channel + 1]);
        if (view->inner == 1) {
            histogram_add_spaced(&histograms[channel], binner, values, view->outer, view->channels);
            continue;
        }
        for (size_t i = 0; i < view->outer; i++)
            histogram_add_thinly(&histograms[channel], binner, values + view_offset(view, i, 0),
                                 view->inner, seed_of_map(view, seed, channel, i));
    }
}

static void count_blocks(Histogram *histograms, const Binner *binner, const ChannelView *view,
                         uint64_t seed)
{
    for (size_t first = 0; first < view->channels; first += view->lanes) {
        HistogramBlock block = {&histograms[first], MIN(view->channels - first, view->lanes),
                                .lanes = view->lanes};
        for (size_t i = 0; i < view->outer; i++) {
            for (size_t lane = 0; lane < block.channels; lane++)
                block.seeds[lane] = seed_of_map(view, seed, first + lane, i);
            histogram_add_block(&block, binner, view_channel(view, first) + view_offset(view, i, 0),
                                view->inner);
        }
    }
}

Status statistics_observe(TensorStatistics *statistics, const Binner *binner, const Tensor *tensor,
                          Sampling sampling, Error *error)
{
    if (tensor->type != ELEMENT_FLOAT || tensor->count == 0)
        return STATUS_OK;
    ChannelView view;
    if (!view_channels(&view, tensor, statistics, MAX(sampling.lanes, 1)))
        return fail(error, STATUS_INVALID, "'%s' lacks the %zu channels that the graph implies",
                    statistics->name, statistics->channels);
    if (statistics->histograms)
        (view.lanes > 1 ? count_blocks : count_channels)(statistics->histograms, binner, &view,
                                                         sampling.seed);
    if (statistics->moments && !sampling.skips_moments)
        moments_add(statistics->moments, &view, sampling.seed);
    return STATUS_OK;
}

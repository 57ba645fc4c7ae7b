#include "quant/calibrate/observe.h"

#include "base/random.h"

enum { COLUMN_BLOCK = 1024 };

static bool view_channels(ChannelView *view, const Tensor *tensor, const TensorStatistics *wanted)
{
    *view = (ChannelView){(const void *)tensor->payload.data, 1, 1, tensor->count};
    if (wanted->axis == AXIS_NONE)
        return true;
    size_t axis = wanted->axis == AXIS_SECOND ? 1 : tensor->rank - 1;
    if (axis >= tensor->rank || (size_t)tensor->dims[axis] != wanted->channels)
        return false;
    for (size_t i = 0; i < axis; i++)
        view->outer *= (size_t)tensor->dims[i];
    view->channels = wanted->channels;
    view->inner = tensor->count / view->outer / view->channels;
    return true;
}

static void count_column(Histogram *histogram, const Binner *binner, const float *column,
                         const ChannelView *view)
{
    float block[COLUMN_BLOCK];
    for (size_t first = 0; first < view->outer; first += COLUMN_BLOCK) {
        size_t count = MIN(view->outer - first, COLUMN_BLOCK);
        for (size_t i = 0; i < count; i++)
            block[i] = column[(first + i) * view->channels];
        histogram_add(histogram, binner, block, count);
    }
}

static void count_channels(Histogram *histograms, const Binner *binner, const ChannelView *view,
                           uint64_t seed)
{
    Random random = {seed};
    for (size_t channel = 0; channel < view->channels; channel++) {
        const float *values = view->values + channel * view->inner;
        if (channel + 1 < view->channels)
            histogram_prefetch(&histograms[channel + 1]);
        if (view->inner == 1) {
            count_column(&histograms[channel], binner, values, view);
            continue;
        }
        for (size_t i = 0; i < view->outer; i++)
            histogram_add_thinly(&histograms[channel], binner,
                                 values + i * view->channels * view->inner, view->inner,
                                 random_bits(&random));
    }
}

Status statistics_observe(TensorStatistics *statistics, const Binner *binner, const Tensor *tensor,
                          Sampling sampling, Error *error)
{
    if (tensor->type != ELEMENT_FLOAT || tensor->count == 0)
        return STATUS_OK;
    ChannelView view;
    if (!view_channels(&view, tensor, statistics))
        return fail(error, STATUS_INVALID, "'%s' lacks the %zu channels that the graph implies",
                    statistics->name, statistics->channels);
    if (statistics->histograms)
        count_channels(statistics->histograms, binner, &view, sampling.seed);
    if (statistics->moments && !sampling.skips_moments)
        moments_add(statistics->moments, &view, sampling.seed);
    return STATUS_OK;
}

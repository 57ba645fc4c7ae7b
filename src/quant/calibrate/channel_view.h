/* A float32 tensor seen as [outer, channels, inner]. */
#ifndef QUANT_CALIBRATE_CHANNEL_VIEW_H
#define QUANT_CALIBRATE_CHANNEL_VIEW_H

#include <stddef.h>

typedef struct {
    const float *values;
    size_t outer, channels, inner;
    /* So many channels are stored together, place by place, and the last block is filled up. */
    size_t lanes;
} ChannelView;

/* Of the first channel. */
static inline size_t view_offset(const ChannelView *view, size_t outer, size_t place)
{
    size_t blocks = (view->channels + view->lanes - 1) / view->lanes;
    return (outer * blocks * view->inner + place) * view->lanes;
}

/* Add an offset to it. */
static inline const float *view_channel(const ChannelView *view, size_t channel)
{
    size_t lane = channel % view->lanes;
    return view->values + (channel - lane) * view->inner + lane;
}

#endif

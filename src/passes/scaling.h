/* Multiplying a weight by a factor for each of its channels. */
#ifndef PASSES_SCALING_H
#define PASSES_SCALING_H

#include "passes/pass.h"

/*
 * The elements fall into `groups` equal parts. Each part has `width` channels of its own, which
 * take turns in runs of `run` elements.
 */
typedef struct {
    size_t groups, width, run;
} ChannelLayout;

#define ONE_CHANNEL ((ChannelLayout){1, 1, 1})

/* For a readable float tensor. NULL if memory runs out, or results would over- or underflow. */
const Tensor *tensor_scale(PassContext *context, const Tensor *tensor, const double *factors,
                           ChannelLayout layout);

#endif

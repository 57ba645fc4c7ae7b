/* Adding one tensor's values to its statistics, channel by channel. */
#ifndef QUANT_CALIBRATE_OBSERVE_H
#define QUANT_CALIBRATE_OBSERVE_H

#include "quant/calibrate/statistics.h"

typedef struct {
    uint64_t seed; /* picks the values that stand for a large tensor */
    bool skips_moments;
    size_t lanes; /* if the map lies in blocks of channels, how many each has; or 0 */
} Sampling;

/* Skips all but float32. */
Status statistics_observe(TensorStatistics *statistics, const Binner *binner, const Tensor *tensor,
                          Sampling sampling, Error *error);

#endif

/* Adding one tensor's values to its statistics, channel by channel. */
#ifndef QUANT_CALIBRATE_OBSERVE_H
#define QUANT_CALIBRATE_OBSERVE_H

#include "quant/calibrate/statistics.h"

/* Skips all but float32. The seed picks the values that stand for a large tensor. */
Status statistics_observe(TensorStatistics *statistics, const Binner *binner, const Tensor *tensor,
                          uint64_t seed, Error *error);

#endif

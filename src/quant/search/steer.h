/* Recovering on samples of its own, so that those which grade the result have not chosen it. */
#ifndef QUANT_SEARCH_STEER_H
#define QUANT_SEARCH_STEER_H

#include "quant/job.h"

/* Some of those that calibrated, where others were held out. The evaluator can measure on them. */
Status steering_samples(SampleSet *samples, QuantJob *job, Error *error);

typedef struct {
    bool is_replaced;
    bool has_reached_goal; /* so a higher one may be within reach too */
} Steered;

/*
 * The job's candidate was measured and failed. This may replace it with a better one that is not
 * yet graded, and then leaves the evaluator with the samples that can grade it.
 */
Status steer_recovery(Steered *outcome, QuantJob *job, double minimum, Error *error);

#endif

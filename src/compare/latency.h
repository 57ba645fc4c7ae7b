/* How long a run takes. */
#ifndef COMPARE_LATENCY_H
#define COMPARE_LATENCY_H

#include "compare/running/driver.h"

/* Zeroed, it was not measured. */
typedef struct {
    double seconds[SIDES]; /* the median of one run */
    double speedup;        /* the reference's time over the candidate's: the median of the rounds */
    double low, high;      /* the middle half of the rounds lies between these */
} Latency;

/*
 * In sessions that have all the setup's threads, the models take turns on the first sample, at
 * least 3 times and for about `budget` seconds in all.
 */
Status latency_measure(Latency *latency, const RunSetup *setup, const Model *const models[SIDES],
                       double budget, Error *error);

#endif

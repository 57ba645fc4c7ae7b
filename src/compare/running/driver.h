/* The one loop that runs two models on the same samples. */
#ifndef COMPARE_RUNNING_DRIVER_H
#define COMPARE_RUNNING_DRIVER_H

#include "compare/running/runner.h"

enum { REFERENCE, CANDIDATE, SIDES };

/* All of it lasts only for the job. */
typedef struct {
    const Sample *sample;
    size_t worker;
    ModelRun runs[SIDES]; /* without outputs for a side that has no runner */
    Arena scratch;
} RunPair;

typedef Status PairJob(void *user, RunPair *pair, Error *error);

/* Either runner may be NULL, as when the reference's outputs were recorded before. */
Status for_each_pair(const RunSetup *setup, const Runner *reference, const Runner *candidate,
                     PairJob *job, void *user, Error *error);

#endif

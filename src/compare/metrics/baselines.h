/*
 * Models that do no work can come close to an output: by always giving the mean of each channel or
 * element, or by handing the input through. A candidate is scored by how far it gets beyond them.
 */
#ifndef COMPARE_METRICS_BASELINES_H
#define COMPARE_METRICS_BASELINES_H

#include "compare/metrics/metrics.h"

/* The detail of a claim on one output. */
const void *baselines_find(Claiming *claiming, size_t output);

const void *baselines_compare(Arena *arena, const Claim *claim, const void *kept, SamplePair *pair);

/* The squared error over that of the nearest baseline. 0 where none tells anything. */
double baselines_loss(Arena *scratch, const Claim *claim, const Compared *samples, size_t count);

#endif

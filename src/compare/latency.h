/* How long a run takes. */
#ifndef COMPARE_LATENCY_H
#define COMPARE_LATENCY_H

#include "compare/runner.h"

/*
 * The median seconds of one run of each model, in a session that has all the setup's threads. The
 * models take turns on the first sample, at least 3 times and for about `budget` seconds in all.
 */
Status latency_measure(double *seconds, const RunSetup *setup, const Model *const *models,
                       size_t count, double budget, Error *error);

#endif

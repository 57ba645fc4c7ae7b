/* A model looks sound on the samples that calibrated it, even where they are too few for others. */
#ifndef QUANT_SEARCH_CROSS_CHECK_H
#define QUANT_SEARCH_CROSS_CHECK_H

#include "quant/job.h"

#define MORE_SAMPLES "give --data with more of them, at best 100 or so"

/* Makes the first candidate from the half that calibration has kept apart, if it has. */
Status cross_check_prepare(QuantJob *job, Error *error);

/*
 * For a result that passed on its own calibration samples. Makes the same candidate from half of
 * them, and measures that on the rest. This may widen the interval, or take the evidence away.
 */
Status cross_check(QuantJob *job, Error *error);

#endif

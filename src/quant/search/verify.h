/* The stages that make a candidate and measure it. Without samples, nothing is measured. */
#ifndef QUANT_SEARCH_VERIFY_H
#define QUANT_SEARCH_VERIFY_H

#include "quant/job.h"

/* Meanwhile it records the float model's outputs. */
Status make_first_candidate(QuantJob *job, Error *error);
/* Recovery may replace a candidate that fails. */
Status verify_candidate(QuantJob *job, Error *error);
/* Of the result's model. */
Status measure_latency(QuantJob *job, Error *error);

#endif

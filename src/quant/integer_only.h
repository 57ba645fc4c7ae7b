/* --integer-only and --integer-io, for accelerators that have no floats. */
#ifndef QUANT_INTEGER_ONLY_H
#define QUANT_INTEGER_ONLY_H

#include "quant/job.h"

/* Refuses, before any calibration, an output that one scale would ruin. */
Status check_integer_outputs(QuantJob *job, Error *error);
/* Names the first float node between integer ones, if the options allow none. */
Status check_integer_only(QuantJob *job, Error *error);
/* The last stage: the result then has no Q or DQ at its ports. */
Status expose_integers(QuantJob *job, Error *error);

#endif

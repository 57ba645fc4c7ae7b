/* Telling what a trial did, for the summary and the report. */
#ifndef QUANT_DESCRIBE_H
#define QUANT_DESCRIBE_H

#include "quant/result.h"
#include "quant/trial.h"

/* Fills in the counts of layers, the float nodes and the tensors. */
Status describe_trial(QuantResult *result, const Trial *trial, Error *error);

#endif

/* Telling what a trial did, for the summary and the report. */
#ifndef QUANT_DESCRIBE_H
#define QUANT_DESCRIBE_H

#include "quant/result.h"
#include "quant/search/trial.h"

/* Fills in the counts of layers and the float nodes. */
Status describe_trial(QuantResult *result, const Trial *trial, Error *error);
/* Fills in the tensors. */
Status describe_tensors(QuantResult *result, const Recipe *recipe, Error *error);

#endif

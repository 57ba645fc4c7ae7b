/* Telling what the chosen candidate does, for the summary and the report. */
#ifndef QUANT_DESCRIBE_H
#define QUANT_DESCRIBE_H

#include "quant/job.h"

/* Only the counts of layers, and the share on integers. */
void describe_layers(QuantResult *result, const Candidate *candidate);

/* Also hands the candidate's model to the result, with its metadata. */
Status describe_result(QuantJob *job, Error *error);

#endif

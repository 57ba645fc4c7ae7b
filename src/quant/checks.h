/* Whether a model can be quantized as asked, with the reason when it cannot. */
#ifndef QUANT_CHECKS_H
#define QUANT_CHECKS_H

#include "quant/job.h"

/* Gives up the scale for each channel where the opset has none. */
void fit_opset(QuantJob *job);
Status check_target(QuantJob *job, Error *error);
/* Refuses a first candidate that quantizes nothing. */
Status check_layers(QuantJob *job, Error *error);

/* Of the first float Conv that keeps the model off an accelerator without floats. */
void warn_of_float_convs(QuantJob *job);

#endif

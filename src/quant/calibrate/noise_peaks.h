/* Without samples, a run on noise still shows which tensors the weights make large. */
#ifndef QUANT_CALIBRATE_NOISE_PEAKS_H
#define QUANT_CALIBRATE_NOISE_PEAKS_H

#include "quant/job.h"

/*
 * Sets the prepared model's `noise_peaks`, if the form is float16 and there is a runtime but no
 * statistics. A model may refuse noise, crash or hang on it; what it computed until then counts.
 */
Status measure_noise_peaks(QuantJob *job, Error *error);

#endif

/* One pass of the float model over the samples, in constant memory. */
#ifndef QUANT_CALIBRATE_CALIBRATE_H
#define QUANT_CALIBRATE_CALIBRATE_H

#include "compare/running/runner.h"
#include "quant/prepared.h"

/* Adds every tensor that some target could quantize to the prepared model's statistics, and counts.
 */
Status calibrate(PreparedModel *prepared, const RunSetup *setup, Error *error);
/* Also gives `half`, an uncalibrated copy, the statistics of the samples with even numbers. */
Status calibrate_with_half(PreparedModel *prepared, PreparedModel *half, const RunSetup *setup,
                           Error *error);

#endif

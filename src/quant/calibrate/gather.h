/* Getting the statistics that a form needs: by calibrating, or from saved files. */
#ifndef QUANT_CALIBRATE_GATHER_H
#define QUANT_CALIBRATE_GATHER_H

#include "quant/job.h"

/* Also splits the samples, and saves the statistics if that was asked for. */
Status gather_statistics(QuantJob *job, Error *error);

#endif

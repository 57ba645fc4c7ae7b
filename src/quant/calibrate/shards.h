/* Reading the shards of one run as one whole. */
#ifndef QUANT_CALIBRATE_SHARDS_H
#define QUANT_CALIBRATE_SHARDS_H

#include "quant/calibrate/statistics.h"

/* Merges the files, which must be every shard of one run, each once. Errors name the file. */
Status statistics_read(Statistics *statistics, const StringList *paths, Error *error);

#endif

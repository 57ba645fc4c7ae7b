/* One pass of the float model over the samples, in constant memory. */
#ifndef QUANT_CALIBRATE_CALIBRATE_H
#define QUANT_CALIBRATE_CALIBRATE_H

#include "compare/bench.h"
#include "quant/subject.h"

typedef struct {
    SampleSet calibration, verification;
    bool is_held_out; /* with few samples, both sets are all of them */
} SampleSplit;

/* The samples held out are the same for every shard. */
Status samples_split(SampleSplit *split, Arena *arena, Dataset *dataset, Shard shard, Error *error);

/* Adds every tensor that some target could quantize to the subject's statistics, and counts. */
Status calibrate(Subject *subject, const Bench *bench, Error *error);

#endif

/* Which samples calibrate, and which are kept to measure the result. */
#ifndef QUANT_CALIBRATE_SPLIT_H
#define QUANT_CALIBRATE_SPLIT_H

#include "compare/running/runner.h"
#include "quant/calibrate/statistics.h"

typedef struct {
    SampleSet calibration, verification;
    bool is_held_out; /* with few samples, both sets are all of them */
} SampleSplit;

/* The samples held out are the same for every shard. */
Status samples_split(SampleSplit *split, Arena *arena, Dataset *dataset, Shard shard, Error *error);

/* For samples that calibrate nothing: many of them measure, and none is known to be held out. */
Status samples_all_measure(SampleSplit *split, Arena *arena, Dataset *dataset, Error *error);

/* Every other sample; the first half gets the odd one. */
Status samples_halve(SampleSet halves[2], Arena *arena, const SampleSet *all, Error *error);

#endif

/* Counting the answers that stay the same, for the metrics that read one answer from each row. */
#ifndef COMPARE_METRICS_CLASSES_H
#define COMPARE_METRICS_CLASSES_H

#include "compare/metrics/answers.h"

/* The detail of their claims. */
typedef struct {
    ClassAxis classes;
    bool is_ranking; /* labels from the best on, of which only the first keeps its place */
} ClassReading;

/* The top class of these scores, with the runner-up where the reference all but ties them. */
ClassAxis class_axis_of(int axis, const ScoreProfile *profile);

const void *classes_keep(Arena *arena, const Claim *claim, const Reading *reference,
                         const ReferenceOutputs *outputs);
const void *classes_compare(Arena *arena, const Claim *claim, const void *kept, SamplePair *pair);
Total classes_total(Arena *scratch, const Claim *claim, const Compared *samples, size_t count);

#endif

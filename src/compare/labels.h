/* Both models' detections against the labels of the pictures. */
#ifndef COMPARE_LABELS_H
#define COMPARE_LABELS_H

#include "compare/driver.h"
#include "compare/metrics/metrics.h"
#include "compare/precision.h"
#include "data/labels/label_set.h"

/* As they apply to a detector with that head. */
Status labels_read(LabelSet *labels, Arena *arena, const Dataset *dataset, const Head *head,
                   Error *error);

/* Appends one sample to the matches of each side. */
Status labels_match(MatchList matches[SIDES], Arena *arena, const LabelSet *labels,
                    const SamplePair *pair, Error *error);

#endif

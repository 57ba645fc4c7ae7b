/* Both models' detections against the labels of the pictures. */
#ifndef COMPARE_LABELS_H
#define COMPARE_LABELS_H

#include "compare/driver.h"
#include "compare/metrics/metrics.h"
#include "compare/precision.h"

/* Appends one sample to the matches of each side. */
Status labels_match(MatchList matches[SIDES], Arena *arena, const SamplePair *pair, Error *error);

#endif

/* Both models' detections against the labels of the pictures. */
#ifndef COMPARE_LABELS_H
#define COMPARE_LABELS_H

#include "compare/totals.h"
#include "data/labels/label_set.h"

/* As they apply to a detector with that head. */
Status labels_read(LabelSet *labels, Arena *arena, const Dataset *dataset, const Head *head,
                   Error *error);

/* Adds the sample's pictures to its result. */
void labels_keep(SampleResult *result, Arena *arena, const LabelSet *labels,
                 const SamplePair *pair);

/*
 * A layout that only the values suggested gets an mAP once the labels bear it out. They also settle
 * what values cannot: whether y comes before x, and from which number the classes count.
 */
LabelScores labels_score(Arena *arena, Arena *scratch, const Head *head, SampleResultList results);

#endif

/* How a candidate did on one sample. */
#ifndef COMPARE_VERDICT_H
#define COMPARE_VERDICT_H

#include "compare/digest.h"
#include "compare/fidelity.h"
#include "compare/precision.h"

typedef struct {
    Deviation *parts; /* for each of the layout's */
    size_t answers, agreements;
    MatchList matches;
    VECTOR(PictureDetections) pictures;
    double harm, weight; /* to the detections: a squared error, and what it is relative to */
} SampleVerdict;

/*
 * `reading` is the candidate's run in the reference's layout, and `found` its detections in each of
 * the digest's images. Nothing is borrowed but the paths, which are the dataset's.
 */
Status verdict_make(SampleVerdict *verdict, Arena *arena, const SampleDigest *digest,
                    const Reading *reading, const DetectionList *found, size_t sample,
                    Error *error);

/* Adds up verdicts in their order. One without `parts` stands for a sample that was not run. */
Status verdicts_sum(Fidelity *fidelity, Arena *arena, const Layout *layout,
                    const SampleVerdict *verdicts, size_t count, Error *error);

#endif

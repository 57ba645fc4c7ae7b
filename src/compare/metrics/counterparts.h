/* Which of the candidate's detections stands for each of the reference's. */
#ifndef COMPARE_METRICS_COUNTERPARTS_H
#define COMPARE_METRICS_COUNTERPARTS_H

#include "compare/metrics/census.h"
#include "compare/metrics/metrics.h"

/* Sets `found` and `detector` from a reading of the candidate. False if the scratch arena fails. */
bool pair_detect(SamplePair *pair, const Reading *detector);

typedef struct {
    const Detection **items; /* for each that is expected, or NULL; itself NULL if memory ran out */
    bool *is_taken;          /* for each that was found */
    DetectionList expected, found;
} Counterparts;

/* One to one and within a class, from the best score down. */
Counterparts counterparts_find(Arena *arena, DetectionList expected, DetectionList found);

/* Counts the objects of both lists. */
void census_add_image(Census *census, Arena *arena, Counterparts pairs, double threshold);

/* 1 for the same box, 0 at an overlap of 0.45: the share of COCO's thresholds, made smooth. */
double overlap_credit(const Box *a, const Box *b);

/* Whether the candidate's rows are the reference's anchors, each in its place. */
bool has_same_anchors(const SamplePair *pair);

/* An object above the threshold, and the row in which the candidate describes it. */
typedef struct {
    const Detection *expected;
    size_t place; /* among the sample's objects, as `objects_of` lists them */
    size_t image, row;
    double weight; /* less if the candidate chose a neighbour, whose extras differ by nature */
} ObjectPair;

typedef VECTOR(const Detection *) ObjectList;
typedef VECTOR(ObjectPair) ObjectPairList;

/* Those whose keypoints or masks are compared: the best of each image that reach the threshold. */
ObjectList objects_of(Arena *arena, const Head *head, const ReferenceOutputs *outputs);
/* Without those that the candidate has lost, which count against its boxes. */
ObjectPairList objects_pair(const Head *head, const SamplePair *pair);

/* What the metrics of such objects make of a sample, and their `total`. */
typedef struct {
    size_t objects;
    double credit, weight;
} ObjectCredit;

Total object_credit_total(Arena *scratch, const Claim *claim, const Compared *samples,
                          size_t count);

#endif

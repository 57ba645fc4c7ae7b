/* Mean average precision, as COCO defines it. */
#ifndef COMPARE_PRECISION_H
#define COMPARE_PRECISION_H

#include "outputs/detection.h"

typedef struct {
    double map50, map50_95;
} Precision;

/* A true object, or a detection with its outcome. */
typedef struct {
    int32_t class_index;
    bool is_truth;
    uint16_t hits; /* a bit for each threshold of overlap at which it found an object */
    float score;
    size_t order;
} Match;

typedef VECTOR(Match) MatchList;

/* Appends one image. `found` is sorted. */
void matches_add(MatchList *matches, Arena *arena, const DetectionList *truth,
                 const DetectionList *found);

/* Sorts the matches; among equal scores, earlier images come first. With no truth, both are 0. */
Precision matches_precision(MatchList *matches);

#endif

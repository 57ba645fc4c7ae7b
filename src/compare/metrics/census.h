/* How much of what a detector finds above its threshold is kept, in each class. */
#ifndef COMPARE_METRICS_CENSUS_H
#define COMPARE_METRICS_CENSUS_H

#include "base/vector.h"

/* Sums of scores. */
typedef struct {
    size_t class_index;
    double expected, actual, shared;
} ClassCensus;

typedef struct {
    size_t objects; /* of the reference, from the threshold up */
    VECTOR(ClassCensus) classes;
} Census;

/* One object with its score in each model, which is 0 where it is absent. */
typedef struct {
    size_t class_index;
    double expected, actual;
    double credit; /* for the rest of it, from 0 to 1 */
} ObjectScores;

void census_add(Census *census, Arena *arena, ObjectScores object, double threshold);
void census_merge(Census *sum, Arena *arena, const Census *part);

/* From 0 to 1. What is lost and what is invented count alike. */
double census_agreement(const Census *census);

#endif

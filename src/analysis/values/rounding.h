/* How far two runs of the same arithmetic may lie apart. */
#ifndef ANALYSIS_VALUES_ROUNDING_H
#define ANALYSIS_VALUES_ROUNDING_H

#include "ir/element.h"

/* A float may differ by `share` of its own size plus the typical size of its tensor. */
typedef struct {
    double share;
    double least_size; /* that counts as typical */
} RoundingLimit;

/* The share for a model that computes in that type. */
double rounding_share(ElementType type);

/* The root mean square of a tensor's elements, without masks and infinities. Starts zeroed. */
typedef struct {
    double squares;
    size_t count;
} TypicalSize;

void typical_size_add(TypicalSize *size, double element);
/* 0 if there are only zeros. */
double typical_size(TypicalSize size);

/* NaN agrees with NaN, and an infinity with itself. */
bool floats_agree(double want, double got, RoundingLimit limit, double typical);

#endif

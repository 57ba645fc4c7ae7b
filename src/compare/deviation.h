/* How far numbers lie from those expected. */
#ifndef COMPARE_DEVIATION_H
#define COMPARE_DEVIATION_H

#include "ir/tensor.h"

/* Zeroed to begin with. The sums cover the pairs in which both numbers are finite. */
typedef struct {
    double signal, noise;   /* sums of squares of the expected values and of the differences */
    double energy, product; /* sums of squares of the actual values, and of expected * actual */
    double largest;         /* difference */
    uint64_t count;
    uint64_t unmatched; /* pairs with a NaN or an infinity that the other side lacks */
    uint64_t misshapen; /* tensors that had another shape, and count as wholly wrong */
} Deviation;

void deviation_add(Deviation *deviation, const float *expected, const float *actual, size_t count);
/* Both must be readable. */
void deviation_add_tensors(Deviation *deviation, const Tensor *expected, const Tensor *actual);
/* Merge in a fixed order for the same bits. */
void deviation_merge(Deviation *sum, const Deviation *part);

/* The norm of the difference over that of the expected values; at least 1 if any is unmatched. */
double deviation_relative(const Deviation *deviation);
/* Signal to noise in dB; infinite when nothing differs. */
double deviation_decibels(const Deviation *deviation);
double deviation_cosine(const Deviation *deviation);

#endif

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
    uint64_t tensors;   /* that were compared; the caller counts them */
    uint64_t misshapen; /* those that had another shape, and count as wholly wrong */
    bool holds_labels;  /* see element_is_label */
    uint64_t differing;
} Deviation;

/* A tensor seen as [outer, fields, inner], where `fields` is the size of one axis. */
typedef struct {
    size_t outer, fields, inner;
} Fold;

/* `axis` counts from the end; 0, or one that the tensor lacks, gives a single field. */
Fold fold_at(size_t rank, const int64_t *dims, int axis);

/* A readable tensor's elements, borrowed if they are aligned floats already. NULL if the arena
 * fails. */
const float *tensor_floats(Arena *arena, const Tensor *tensor);

/* Wide integers and bools, for which only equality counts. */
bool element_is_label(ElementType type);

void deviation_add(Deviation *deviation, const float *expected, const float *actual, size_t count);
/* One pair as it is stored: a float cannot tell large labels apart. */
void deviation_add_element(Deviation *deviation, const Tensor *expected, size_t expected_index,
                           const Tensor *actual, size_t actual_index);
/* The fields from `begin` up to `end` of two tensors of one shape. */
void deviation_add_slice(Deviation *deviation, const float *expected, const float *actual,
                         Fold fold, size_t begin, size_t end);
/* For `count` expected values whose counterpart has another shape. */
void deviation_add_misshapen(Deviation *deviation, const float *expected, size_t count);
/* Merge in a fixed order for the same bits. */
void deviation_merge(Deviation *sum, const Deviation *part);

/*
 * The norm of the difference over that of the expected values, and at least 1 if any is unmatched.
 * For labels, the share that differ. Never below the share of misshapen tensors, which may be
 * empty.
 */
double deviation_relative(const Deviation *deviation);
/* Signal to noise in dB; infinite when nothing differs. */
double deviation_decibels(const Deviation *deviation);
double deviation_cosine(const Deviation *deviation);

#endif

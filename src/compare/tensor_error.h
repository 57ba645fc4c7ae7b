/* How far numbers lie from those expected. */
#ifndef COMPARE_TENSOR_ERROR_H
#define COMPARE_TENSOR_ERROR_H

#include "outputs/rows.h"

/* Zeroed to begin with. The sums cover the pairs in which both numbers are finite. */
typedef struct {
    double signal, noise;   /* sums of squares of the expected values and of the differences */
    double energy, product; /* sums of squares of the actual values, and of expected * actual */
    double expected_sum;
    double largest; /* difference */
    uint64_t count;
    uint64_t unmatched; /* pairs with a NaN or an infinity that the other side lacks */
    uint64_t new_nans;  /* those in which the actual value is NaN */
    uint64_t lost_nans; /* those in which the expected value is */
    uint64_t both_not_finite, both_nan;
    uint64_t tensors;   /* that were compared; the caller counts them */
    uint64_t misshapen; /* those that had another shape, and count as wholly wrong */
    bool holds_labels;  /* see element_is_label */
    uint64_t differing;
} TensorError;

void tensor_error_add(TensorError *error, const float *expected, const float *actual, size_t count);
/* One pair as it is stored: a float cannot tell large labels apart. */
void tensor_error_add_element(TensorError *error, const Tensor *expected, size_t expected_index,
                              const Tensor *actual, size_t actual_index);
/* The fields from `begin` up to `end` of two tensors of one shape. */
void tensor_error_add_slice(TensorError *error, const float *expected, const float *actual,
                            Fold fold, size_t begin, size_t end);
/* For `count` expected values whose counterpart has another shape. */
void tensor_error_add_misshapen(TensorError *error, const float *expected, size_t count);
/* Merge in a fixed order for the same bits. */
void tensor_error_merge(TensorError *sum, const TensorError *part);

/*
 * The norm of the difference over that of the expected values, and at least 1 if any is unmatched.
 * For labels, the share that differ. Never below the share of misshapen tensors, which may be
 * empty.
 */
double tensor_error_relative(const TensorError *error);
/*
 * The same, but over the norm of the expected values' distance from their mean: a large common
 * offset hides no error. Values that do not vary keep their own norm.
 */
double tensor_error_against_variation(const TensorError *error);
/* Signal to noise in dB; infinite when nothing differs. */
double tensor_error_decibels(const TensorError *error);
double tensor_error_cosine(const TensorError *error);

#endif

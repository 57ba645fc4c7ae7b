#include "compare/tensor_error.h"

#include <math.h>

static inline void add_pair(TensorError *sum, double want, double got, double difference)
{
    sum->count++;
    if (!isfinite(difference)) {
        bool differ = want != got && !(isnan(want) && isnan(got));
        sum->unmatched += differ;
        sum->differing += differ;
        sum->new_nans += differ && isnan(got);
        sum->lost_nans += differ && isnan(want);
        sum->both_not_finite += !differ;
        sum->both_nan += !differ && isnan(got);
        return;
    }
    sum->signal += want * want;
    sum->expected_sum += want;
    sum->noise += difference * difference;
    sum->energy += got * got;
    sum->product += want * got;
    sum->largest = MAX(sum->largest, difference);
    sum->differing += difference > 0;
}

void tensor_error_add(TensorError *error, const float *expected, const float *actual, size_t count)
{
    TensorError sum = *error;
    for (size_t i = 0; i < count; i++)
        add_pair(&sum, expected[i], actual[i], fabs((double)actual[i] - expected[i]));
    *error = sum;
}

/* Two integers above 2^53 can round to one double. */
static double distance(const Tensor *a, size_t a_index, const Tensor *b, size_t b_index)
{
    double rounded = fabs(tensor_real(a, a_index) - tensor_real(b, b_index));
    if (element_is_float(a->type) || element_is_float(b->type) || rounded > 0x1p62)
        return rounded;
    uint64_t wrapped = (uint64_t)tensor_int(a, a_index) - (uint64_t)tensor_int(b, b_index);
    return (double)MIN(wrapped, -wrapped);
}

void tensor_error_add_element(TensorError *error, const Tensor *expected, size_t expected_index,
                              const Tensor *actual, size_t actual_index)
{
    add_pair(error, tensor_real(expected, expected_index), tensor_real(actual, actual_index),
             distance(expected, expected_index, actual, actual_index));
}

void tensor_error_add_slice(TensorError *error, const float *expected, const float *actual,
                            Fold fold, size_t begin, size_t end)
{
    for (size_t outer = 0; outer < fold.outer; outer++) {
        size_t first = (outer * fold.fields + begin) * fold.inner;
        tensor_error_add(error, expected + first, actual + first, (end - begin) * fold.inner);
    }
}

void tensor_error_add_misshapen(TensorError *error, const float *expected, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double value = isfinite(expected[i]) ? expected[i] : 0;
        error->signal += value * value;
        error->expected_sum += value;
        error->noise += value * value;
    }
    error->count += count;
    error->differing += count;
    error->misshapen++;
}

void tensor_error_merge(TensorError *sum, const TensorError *part)
{
    sum->signal += part->signal;
    sum->noise += part->noise;
    sum->energy += part->energy;
    sum->product += part->product;
    sum->largest = MAX(sum->largest, part->largest);
    sum->count += part->count;
    sum->expected_sum += part->expected_sum;
    sum->unmatched += part->unmatched;
    sum->new_nans += part->new_nans;
    sum->lost_nans += part->lost_nans;
    sum->both_not_finite += part->both_not_finite;
    sum->both_nan += part->both_nan;
    sum->tensors += part->tensors;
    sum->misshapen += part->misshapen;
    sum->holds_labels |= part->holds_labels;
    sum->differing += part->differing;
}

static double relative_by_elements(const TensorError *error)
{
    if (error->holds_labels && error->count > 0)
        return (double)error->differing / (double)error->count;
    /* With nothing to measure against, any difference is total. */
    if (error->signal == 0)
        return error->noise > 0 || error->unmatched > 0 || error->misshapen > 0;
    double relative = sqrt(error->noise / error->signal);
    return error->unmatched > 0 ? MAX(relative, 1) : relative;
}

double tensor_error_relative(const TensorError *error)
{
    double misshapen = (double)error->misshapen / (double)MAX(error->tensors, 1);
    return fmax(relative_by_elements(error), misshapen);
}

double tensor_error_against_variation(const TensorError *error)
{
    /* Less than this share of the signal is the rounding of a constant. */
    static const double least_variation = 1e-10;
    TensorError centred = *error;
    double count = (double)(error->count - error->unmatched - error->both_not_finite);
    double variation = error->signal - error->expected_sum * error->expected_sum / MAX(count, 1);
    if (variation > least_variation * error->signal)
        centred.signal = variation;
    return tensor_error_relative(&centred);
}

double tensor_error_decibels(const TensorError *error)
{
    double relative = tensor_error_relative(error);
    return relative > 0 ? 20 * log10(1 / relative) : INFINITY;
}

double tensor_error_cosine(const TensorError *error)
{
    if (error->signal == 0 || error->energy == 0)
        return error->signal == error->energy;
    return error->product / sqrt(error->signal * error->energy);
}

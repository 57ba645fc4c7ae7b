#include "compare/deviation.h"

#include <math.h>

Fold fold_at(size_t rank, const int64_t *dims, int axis)
{
    Fold fold = {1, 1, 1};
    size_t from_end = (size_t)-axis;
    for (size_t i = 0; i < rank; i++) {
        if (from_end <= rank && from_end > 0 && i + from_end < rank)
            fold.outer *= (size_t)dims[i];
        else if (i + from_end == rank)
            fold.fields = (size_t)dims[i];
        else
            fold.inner *= (size_t)dims[i];
    }
    return fold;
}

const float *tensor_floats(Arena *arena, const Tensor *tensor)
{
    const void *payload = tensor->payload.data;
    if (tensor->type == ELEMENT_FLOAT && payload && (uintptr_t)payload % _Alignof(float) == 0)
        return payload;
    float *floats = ARENA_ARRAY(arena, float, tensor->count);
    if (floats && tensor->count > 0)
        tensor_read_floats(floats, tensor, 0, tensor->count);
    return floats;
}

bool element_is_label(ElementType type)
{
    return type == ELEMENT_BOOL || (element_is_integer(type) && element_bits(type) >= 32);
}

static inline void add_pair(Deviation *sum, double want, double got, double difference)
{
    sum->count++;
    if (!isfinite(difference)) {
        bool differ = want != got && !(isnan(want) && isnan(got));
        sum->unmatched += differ;
        sum->differing += differ;
        return;
    }
    sum->signal += want * want;
    sum->noise += difference * difference;
    sum->energy += got * got;
    sum->product += want * got;
    sum->largest = MAX(sum->largest, difference);
    sum->differing += difference > 0;
}

void deviation_add(Deviation *deviation, const float *expected, const float *actual, size_t count)
{
    Deviation sum = *deviation;
    for (size_t i = 0; i < count; i++)
        add_pair(&sum, expected[i], actual[i], fabs((double)actual[i] - expected[i]));
    *deviation = sum;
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

void deviation_add_element(Deviation *deviation, const Tensor *expected, size_t expected_index,
                           const Tensor *actual, size_t actual_index)
{
    add_pair(deviation, tensor_real(expected, expected_index), tensor_real(actual, actual_index),
             distance(expected, expected_index, actual, actual_index));
}

void deviation_add_slice(Deviation *deviation, const float *expected, const float *actual,
                         Fold fold, size_t begin, size_t end)
{
    for (size_t outer = 0; outer < fold.outer; outer++) {
        size_t first = (outer * fold.fields + begin) * fold.inner;
        deviation_add(deviation, expected + first, actual + first, (end - begin) * fold.inner);
    }
}

void deviation_add_misshapen(Deviation *deviation, const float *expected, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double value = isfinite(expected[i]) ? expected[i] : 0;
        deviation->signal += value * value;
        deviation->noise += value * value;
    }
    deviation->count += count;
    deviation->differing += count;
    deviation->misshapen++;
}

void deviation_merge(Deviation *sum, const Deviation *part)
{
    sum->signal += part->signal;
    sum->noise += part->noise;
    sum->energy += part->energy;
    sum->product += part->product;
    sum->largest = MAX(sum->largest, part->largest);
    sum->count += part->count;
    sum->unmatched += part->unmatched;
    sum->tensors += part->tensors;
    sum->misshapen += part->misshapen;
    sum->holds_labels |= part->holds_labels;
    sum->differing += part->differing;
}

static double relative_by_elements(const Deviation *deviation)
{
    if (deviation->holds_labels && deviation->count > 0)
        return (double)deviation->differing / (double)deviation->count;
    /* With nothing to measure against, any difference is total. */
    if (deviation->signal == 0)
        return deviation->noise > 0 || deviation->unmatched > 0 || deviation->misshapen > 0;
    double relative = sqrt(deviation->noise / deviation->signal);
    return deviation->unmatched > 0 ? MAX(relative, 1) : relative;
}

double deviation_relative(const Deviation *deviation)
{
    double misshapen = (double)deviation->misshapen / (double)MAX(deviation->tensors, 1);
    return fmax(relative_by_elements(deviation), misshapen);
}

double deviation_decibels(const Deviation *deviation)
{
    double relative = deviation_relative(deviation);
    return relative > 0 ? 20 * log10(1 / relative) : INFINITY;
}

double deviation_cosine(const Deviation *deviation)
{
    if (deviation->signal == 0 || deviation->energy == 0)
        return deviation->signal == deviation->energy;
    return deviation->product / sqrt(deviation->signal * deviation->energy);
}

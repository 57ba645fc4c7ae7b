#include "quant/calibrate/histogram.h"

#include <math.h>

enum {
    BLOCK = 2048, /* values that are located at a time */
    PICKS = 256,  /* so many strides stay in the first cache between the two passes */
    USUAL_COUNTED = 100,
    LONGEST_STRIDE = 19, /* one pick must not pass for a crowd at a limit */
    LAST_LEVEL = LEVELS - 1,
};

static uint32_t top_key(Extremes extremes)
{
    return MAX(magnitude_key(extremes.least), magnitude_key(extremes.greatest));
}

static size_t lowered(size_t bin, size_t levels)
{
    return 2 * MIN(bin / 2 + levels, LAST_LEVEL) + bin % 2;
}

static void widen_to(Histogram *histogram, Extremes wider)
{
    size_t rise = top_key(wider) - top_key(histogram->extremes);
    /* Adding 0 turns -0 into 0, which would otherwise depend on the order of the values. */
    histogram->extremes = (Extremes){wider.least + 0.0F, wider.greatest + 0.0F};
    if (rise == 0)
        return;
    for (size_t bin = 2 * LAST_LEVEL; bin-- > 0;) {
        histogram->counts[lowered(bin, rise)] += histogram->counts[bin];
        histogram->counts[bin] = 0;
    }
}

static bool widen(Histogram *histogram, const Binner *binner, const float *values, size_t count)
{
    size_t bulk = count - count % BINNING_LANES;
    Extremes wider = histogram->extremes;
    if (!binner->widen(&wider, values, bulk) ||
        !plain_binner.widen(&wider, values + bulk, count - bulk))
        return false;
    widen_to(histogram, wider);
    return true;
}

/* Of a block or less, within the extremes. */
static void count_block(Histogram *histogram, const Binner *binner, const float *values,
                        size_t count, uint64_t weight)
{
    uint8_t bins[BLOCK];
    size_t bulk = count - count % BINNING_LANES;
    uint32_t top = top_key(histogram->extremes);
    binner->locate(bins, values, bulk, top);
    plain_binner.locate(bins + bulk, values + bulk, count - bulk, top);
    uint64_t *counts = histogram->counts;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        counts[bins[i]] += weight;
}

static void add_filtered(Histogram *histogram, const Binner *binner, const float *values,
                         size_t count)
{
    float finite[BLOCK];
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(values[i]))
            finite[kept++] = values[i];
    if (kept > 0 && widen(histogram, binner, finite, kept))
        count_block(histogram, binner, finite, kept, 1);
}

void histogram_add(Histogram *histogram, const Binner *binner, const float *values, size_t count)
{
    for (size_t first = 0; first < count; first += BLOCK) {
        size_t length = MIN(count - first, BLOCK);
        if (widen(histogram, binner, values + first, length))
            count_block(histogram, binner, values + first, length, 1);
        else
            add_filtered(histogram, binner, values + first, length);
    }
}

/* Of at most PICKS strides. */
static void count_picks(Histogram *histogram, const Binner *binner, const float *values,
                        size_t count, size_t first, size_t stride)
{
    float picked[PICKS];
    size_t length = (count + stride - 1 - first) / stride;
#pragma GCC unroll 8
    for (size_t i = 0; i < length; i++)
        picked[i] = values[first + i * stride];
    if (length > 0)
        count_block(histogram, binner, picked, length, stride);
}

void histogram_add_thinly(Histogram *histogram, const Binner *binner, const float *values,
                          size_t count, uint64_t seed)
{
    /* An odd stride comes to every column of a map whose width is a power of two. */
    size_t stride = MIN(count / USUAL_COUNTED | 1, LONGEST_STRIDE);
    for (size_t first = 0; first < count; first += PICKS * stride) {
        size_t length = MIN(count - first, PICKS * stride);
        if (stride > 1 && widen(histogram, binner, values + first, length))
            count_picks(histogram, binner, values + first, length, seed % stride, stride);
        else
            histogram_add(histogram, binner, values + first, length);
    }
}

void histogram_merge(Histogram *sum, const Histogram *part)
{
    widen_to(sum, extremes_join(sum->extremes, part->extremes));
    size_t rise = top_key(sum->extremes) - top_key(part->extremes);
    for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++)
        sum->counts[lowered(bin, rise)] += part->counts[bin];
}

static float key_magnitude(uint32_t key)
{
    uint32_t bits = key << KEY_SHIFT;
    float magnitude;
    memcpy(&magnitude, &bits, sizeof magnitude);
    return magnitude;
}

Extremes histogram_bin(const Histogram *histogram, size_t bin)
{
    uint32_t top = top_key(histogram->extremes);
    uint32_t level = (uint32_t)(bin / 2);
    if (level == LAST_LEVEL || level > top)
        return (Extremes){0, 0};
    bool is_negative = bin % 2;
    float limit = is_negative ? -histogram->extremes.least : histogram->extremes.greatest;
    float inner = MIN(key_magnitude(top - level), limit);
    float outer = MIN(key_magnitude(top - level + 1), limit);
    return is_negative ? (Extremes){-outer, -inner} : (Extremes){inner, outer};
}

#include "quant/stats/histogram.h"

#include <math.h>

enum {
    STRETCH = 1 << 15, /* stays in the second cache between the two passes over it */
    BLOCK = 2048,      /* values that are located at a time */
    TALLIES = 4,
    FEWEST_FOR_TALLIES = 256,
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

static void locate(uint8_t *bins, const Binner *binner, const float *values, size_t count,
                   uint32_t top)
{
    size_t bulk = count - count % BINNING_LANES;
    binner->locate(bins, values, bulk, top);
    plain_binner.locate(bins + bulk, values + bulk, count - bulk, top);
}

static void count_few(Histogram *histogram, const Binner *binner, const float *values, size_t count)
{
    uint8_t bins[FEWEST_FOR_TALLIES];
    locate(bins, binner, values, count, top_key(histogram->extremes));
    for (size_t i = 0; i < count; i++)
        histogram->counts[bins[i]]++;
}

/* Neighbours often share a bin. With a tally each, one need not wait for the other's store. */
static void count_many(Histogram *histogram, const Binner *binner, const float *values,
                       size_t count)
{
    uint32_t tallies[TALLIES][HISTOGRAM_BINS] = {0};
    uint8_t bins[BLOCK];
    for (size_t first = 0; first < count; first += BLOCK) {
        size_t length = MIN(count - first, BLOCK), i = 0;
        locate(bins, binner, values + first, length, top_key(histogram->extremes));
#pragma GCC unroll 2
        for (; i + TALLIES <= length; i += TALLIES) {
            tallies[0][bins[i]]++;
            tallies[1][bins[i + 1]]++;
            tallies[2][bins[i + 2]]++;
            tallies[3][bins[i + 3]]++;
        }
        for (; i < length; i++)
            tallies[0][bins[i]]++;
    }
    for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++)
        histogram->counts[bin] +=
            tallies[0][bin] + tallies[1][bin] + tallies[2][bin] + tallies[3][bin];
}

static bool add_finite(Histogram *histogram, const Binner *binner, const float *values,
                       size_t count)
{
    size_t bulk = count - count % BINNING_LANES;
    Extremes wider = histogram->extremes;
    if (!binner->widen(&wider, values, bulk) ||
        !plain_binner.widen(&wider, values + bulk, count - bulk))
        return false;
    widen_to(histogram, wider);
    if (count < FEWEST_FOR_TALLIES)
        count_few(histogram, binner, values, count);
    else
        count_many(histogram, binner, values, count);
    return true;
}

static void add_filtered(Histogram *histogram, const Binner *binner, const float *values,
                         size_t count)
{
    float finite[BLOCK];
    for (size_t i = 0; i < count;) {
        size_t kept = 0;
        for (; i < count && kept < BLOCK; i++)
            if (isfinite(values[i]))
                finite[kept++] = values[i];
        if (kept > 0)
            add_finite(histogram, binner, finite, kept);
    }
}

void histogram_add(Histogram *histogram, const Binner *binner, const float *values, size_t count)
{
    for (size_t first = 0; first < count; first += STRETCH) {
        size_t length = MIN(count - first, STRETCH);
        if (!add_finite(histogram, binner, values + first, length))
            add_filtered(histogram, binner, values + first, length);
    }
}

void histogram_merge(Histogram *sum, const Histogram *part)
{
    widen_to(sum, (Extremes){MIN(sum->extremes.least, part->extremes.least),
                             MAX(sum->extremes.greatest, part->extremes.greatest)});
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
    float inner = fminf(key_magnitude(top - level), limit);
    float outer = fminf(key_magnitude(top - level + 1), limit);
    return is_negative ? (Extremes){-outer, -inner} : (Extremes){inner, outer};
}

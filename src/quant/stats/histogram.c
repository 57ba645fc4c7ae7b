#include "quant/stats/histogram.h"

#include <math.h>

/* A block stays in the first cache between the two passes over it. */
enum { BLOCK = 2048, LAST_LEVEL = LEVELS - 1 };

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

static bool add_finite(Histogram *histogram, const Binner *binner, const float *values,
                       size_t count)
{
    size_t bulk = count - count % BINNING_LANES;
    Extremes wider = histogram->extremes;
    if (!binner->widen(&wider, values, bulk) ||
        !plain_binner.widen(&wider, values + bulk, count - bulk))
        return false;
    widen_to(histogram, wider);

    uint8_t bins[BLOCK];
    binner->locate(bins, values, bulk, top_key(wider));
    plain_binner.locate(bins + bulk, values + bulk, count - bulk, top_key(wider));
    uint64_t *counts = histogram->counts;
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        counts[bins[i]]++;
    return true;
}

static void add_filtered(Histogram *histogram, const Binner *binner, const float *values,
                         size_t count)
{
    float finite[BLOCK];
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(values[i]))
            finite[kept++] = values[i];
    if (kept > 0)
        add_finite(histogram, binner, finite, kept);
}

void histogram_add(Histogram *histogram, const Binner *binner, const float *values, size_t count)
{
    for (size_t first = 0; first < count; first += BLOCK) {
        size_t length = MIN(count - first, BLOCK);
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

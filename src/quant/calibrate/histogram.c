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

/* An odd stride comes to every column of a map whose width is a power of two. */
static size_t stride_for(size_t count)
{
    return MIN(count / USUAL_COUNTED | 1, LONGEST_STRIDE);
}

/* Of at most PICKS strides of values that lie `lanes` apart. */
static void count_picks(Histogram *histogram, const Binner *binner, const float *values,
                        size_t lanes, size_t count, uint64_t seed, size_t stride)
{
    float picked[PICKS];
    size_t first = seed % stride, length = (count + stride - 1 - first) / stride;
#pragma GCC unroll 8
    for (size_t i = 0; i < length; i++)
        picked[i] = values[(first + i * stride) * lanes];
    if (length > 0)
        count_block(histogram, binner, picked, length, stride);
}

void histogram_add_thinly(Histogram *histogram, const Binner *binner, const float *values,
                          size_t count, uint64_t seed)
{
    size_t stride = stride_for(count);
    for (size_t first = 0; first < count; first += PICKS * stride) {
        size_t length = MIN(count - first, PICKS * stride);
        if (stride > 1 && widen(histogram, binner, values + first, length))
            count_picks(histogram, binner, values + first, 1, length, seed, stride);
        else
            histogram_add(histogram, binner, values + first, length);
    }
}

void histogram_add_spaced(Histogram *histogram, const Binner *binner, const float *values,
                          size_t count, size_t spacing)
{
    float block[BLOCK];
    for (size_t first = 0; first < count; first += BLOCK) {
        size_t length = MIN(count - first, BLOCK);
        for (size_t i = 0; i < length; i++)
            block[i] = values[(first + i) * spacing];
        histogram_add(histogram, binner, block, length);
    }
}

static bool widen_by_lanes(Histogram *histogram, const LaneExtremes *found, size_t lane,
                           size_t lanes)
{
    Extremes wider = histogram->extremes;
    for (size_t i = lane; i < BINNING_LANES; i += lanes) {
        if (isnan(found->spoilt[i]))
            return false;
        wider = extremes_join(wider, (Extremes){found->least[i], found->greatest[i]});
    }
    widen_to(histogram, wider);
    return true;
}

static void add_places(const HistogramBlock *block, const Binner *binner, const float *values,
                       size_t places, size_t stride)
{
    size_t lanes = block->lanes, count = places * lanes, bulk = count - count % BINNING_LANES;
    LaneExtremes found = binner->scan_lanes(values, bulk);
    for (size_t i = bulk; i < count; i++)
        lane_extremes_add(&found, i - bulk, values[i]);
    for (size_t lane = 0; lane < block->channels; lane++) {
        Histogram *histogram = &block->histograms[lane];
        if (lane + 1 < block->channels)
            histogram_prefetch(histogram + 1);
        if (widen_by_lanes(histogram, &found, lane, lanes))
            count_picks(histogram, binner, values + lane, lanes, places, block->seeds[lane],
                        stride);
        else
            histogram_add_spaced(histogram, binner, values + lane, places, lanes);
    }
}

void histogram_add_block(const HistogramBlock *block, const Binner *binner, const float *values,
                         size_t places)
{
    size_t stride = stride_for(places);
    for (size_t first = 0; first < places; first += PICKS * stride)
        add_places(block, binner, values + first * block->lanes,
                   MIN(places - first, PICKS * stride), stride);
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

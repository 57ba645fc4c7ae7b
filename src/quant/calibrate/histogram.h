/*
 * A histogram with logarithmic bins, which needs no range beforehand.
 *
 * The bins are fixed by the bits of a float, and the 16 octaves below the largest magnitude are
 * kept. So the same values give the same counts in any order and in any grouping.
 */
#ifndef QUANT_CALIBRATE_HISTOGRAM_H
#define QUANT_CALIBRATE_HISTOGRAM_H

#include "quant/calibrate/binning.h"

enum { HISTOGRAM_BINS = 2 * LEVELS };

/* A zeroed histogram is empty. */
typedef struct {
    Extremes extremes; /* they always enclose 0, as a quantized range does */
    uint64_t counts[HISTOGRAM_BINS];
} Histogram;

/* Counts the finite values. */
void histogram_add(Histogram *histogram, const Binner *binner, const float *values, size_t count);
void histogram_add_spaced(Histogram *histogram, const Binner *binner, const float *values,
                          size_t count, size_t spacing);
/*
 * Of many values it counts every few, each for those skipped, so here the order, the grouping and
 * the seed do matter. The extremes are still exact.
 */
void histogram_add_thinly(Histogram *histogram, const Binner *binner, const float *values,
                          size_t count, uint64_t seed);

/* Channels whose values take turns. Each gets the counts that it would get if it lay alone. */
typedef struct {
    Histogram *histograms;
    size_t channels, lanes; /* the lanes divide BINNING_LANES; those past the channels are idle */
    uint64_t seeds[BINNING_LANES];
} HistogramBlock;

void histogram_add_block(const HistogramBlock *block, const Binner *binner, const float *values,
                         size_t places);

void histogram_merge(Histogram *sum, const Histogram *part);

/* What a bin covers, within the extremes. The two bins of the last level count as exactly 0. */
Extremes histogram_bin(const Histogram *histogram, size_t bin);

/* A model's histograms overflow the cache, and waiting for one takes longer than filling it. */
static inline void histogram_prefetch(const Histogram *histogram)
{
    enum { CACHE_LINE = 64 };
    for (size_t offset = 0; offset < sizeof *histogram; offset += CACHE_LINE)
        __builtin_prefetch((const char *)histogram + offset, 1);
}

#endif

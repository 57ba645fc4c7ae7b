/* How an output's error compares with that of always giving its mean over the samples. */
#ifndef COMPARE_METRICS_MEAN_OUTPUT_H
#define COMPARE_METRICS_MEAN_OUTPUT_H

#include "compare/excerpt.h"

enum { MOST_WATCHED_ELEMENTS = 256 };

/* Some elements of one sample, from the same places in every output of that size. */
typedef struct {
    size_t size; /* of the output */
    size_t count;
    const float *expected;
    double noise; /* their squared error */
} WatchedElements;

/* `actual` has the expected shape. */
WatchedElements elements_watch(Arena *arena, const Excerpt *expected, const OutputRows *actual);

/* Zeroed to begin with. It passes over samples of another size than the first. */
typedef struct {
    size_t size, count, samples;
    double sums[MOST_WATCHED_ELEMENTS], squares, noise;
} MeanOutput;

void mean_output_add(MeanOutput *mean, const WatchedElements *sample);
/* The squared error of the mean output; 0 if the samples are too few to know it. */
double mean_output_error(const MeanOutput *mean);
/* That of one number for all elements. */
double mean_output_contrast(const MeanOutput *mean);

#endif

#include "compare/metrics/mean_output.h"

#include <math.h>

#include "analysis/values/extremes.h"

enum { LEAST_SAMPLES = 4, LEAST_VALUES = 16 };

WatchedElements elements_watch(Arena *arena, const Excerpt *expected, const OutputRows *actual)
{
    size_t fields = actual->fold.fields, all = expected->rows * fields;
    size_t count = MIN(all, MOST_WATCHED_ELEMENTS);
    float *values = ARENA_ARRAY(arena, float, count);
    WatchedElements watched = {actual->tensor->count, values ? count : 0, .expected = values};
    for (size_t i = 0; i < watched.count; i++) {
        size_t element = spread_index(i, count, all);
        size_t row = element / fields, field = element % fields;
        float want = rows_at(&expected->kept, row, field);
        double miss = (double)rows_at(actual, excerpt_row(expected, row), field) - want;
        bool counts = isfinite(miss) && fabsf(want) < MILDEST_MASK;
        values[i] = counts ? want : 0;
        watched.noise += counts ? miss * miss : 0;
    }
    return watched;
}

void mean_output_add(MeanOutput *mean, const WatchedElements *sample)
{
    if (mean->samples > 0 && (sample->size != mean->size || sample->count != mean->count))
        return;
    mean->size = sample->size;
    mean->count = sample->count;
    mean->samples++;
    mean->noise += sample->noise;
    for (size_t i = 0; i < sample->count; i++) {
        mean->sums[i] += sample->expected[i];
        mean->squares += (double)sample->expected[i] * sample->expected[i];
    }
}

double mean_output_error(const MeanOutput *mean)
{
    if (mean->samples < LEAST_SAMPLES || mean->samples * mean->count < LEAST_VALUES)
        return 0;
    double error = mean->squares, samples = (double)mean->samples;
    for (size_t i = 0; i < mean->count; i++)
        error -= mean->sums[i] * mean->sums[i] / samples;
    return error * samples / (samples - 1);
}

double mean_output_contrast(const MeanOutput *mean)
{
    double sum = 0;
    for (size_t i = 0; i < mean->count; i++)
        sum += mean->sums[i];
    return mean->squares - sum * sum / (double)MAX(mean->samples * mean->count, 1);
}

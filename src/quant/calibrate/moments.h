/*
 * How the channels of a layer's input vary together, from a few positions of each sample. Each
 * sample's part is rounded to fixed point before it is added, so the order does not matter.
 */
#ifndef QUANT_CALIBRATE_MOMENTS_H
#define QUANT_CALIBRATE_MOMENTS_H

#include "base/arena.h"
#include "quant/calibrate/channel_view.h"

/* Products are kept only within blocks of channels, which keeps their number linear. */
enum { MOMENT_BLOCK = 128 };

/* Two's complement sums, which wrap rather than overflow. */
typedef struct {
    uint64_t whole, fraction;
} FixedSum;

typedef struct {
    size_t channels;
    uint64_t positions;
    size_t count;
    FixedSum *sums; /* the values; their squared steps to the next position; the products */
} Moments;

size_t moments_sum_count(size_t channels);
/* NULL when the arena fails. */
Moments *moments_new(Arena *arena, size_t channels);

/* The seed picks the positions. */
void moments_add(Moments *moments, const ChannelView *view, uint64_t seed);
void moments_merge(Moments *sum, const Moments *part);

/* Means over the positions, of which there must be some. */
double moments_mean(const Moments *moments, size_t channel);
double moments_squared_step(const Moments *moments, size_t channel);
/* `earlier` is at most `channel`, and in its block. */
double moments_product(const Moments *moments, size_t channel, size_t earlier);

#endif

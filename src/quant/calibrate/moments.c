#include "quant/calibrate/moments.h"

#include <math.h>

#include "base/random.h"
#include "quant/calibrate/dot.h"

enum { POSITIONS = 64 }; /* of one sample */

#define FRACTION_UNIT 0x1p40
#define SMALL_TERM 0x1p22F /* its units fit in 63 bits */
#define LARGEST_TERM 0x1p50F

static inline void fixed_add(FixedSum *sum, float term)
{
    if (fabsf(term) < SMALL_TERM) {
        int64_t units = (int64_t)(term * (float)FRACTION_UNIT);
        int64_t whole = (int64_t)term;
        sum->whole += (uint64_t)whole;
        sum->fraction += (uint64_t)units - (uint64_t)whole * (uint64_t)FRACTION_UNIT;
        return;
    }
    if (!(fabsf(term) < LARGEST_TERM))
        term = isnan(term) ? 0 : copysignf(LARGEST_TERM, term);
    int64_t whole = (int64_t)term;
    sum->whole += (uint64_t)whole;
    sum->fraction += (uint64_t)(int64_t)((term - (float)whole) * (float)FRACTION_UNIT);
}

static double fixed_mean(const Moments *moments, size_t index)
{
    FixedSum sum = moments->sums[index];
    double total = (double)(int64_t)sum.whole + (double)(int64_t)sum.fraction / FRACTION_UNIT;
    return total / (double)moments->positions;
}

static size_t triangle(size_t side)
{
    return side * (side + 1) / 2;
}

static size_t products_before(size_t channel)
{
    return channel / MOMENT_BLOCK * triangle(MOMENT_BLOCK) + triangle(channel % MOMENT_BLOCK);
}

size_t moments_sum_count(size_t channels)
{
    return 2 * channels + products_before(channels);
}

Moments *moments_new(Arena *arena, size_t channels)
{
    Moments *moments = ARENA_NEW(arena, Moments);
    FixedSum *sums = ARENA_ARRAY(arena, FixedSum, moments_sum_count(channels));
    if (!moments || !sums)
        return NULL;
    *moments = (Moments){.channels = channels, .count = moments_sum_count(channels), .sums = sums};
    return moments;
}

typedef struct {
    size_t count;
    size_t offsets[POSITIONS], neighbours[POSITIONS];
} Positions;

static bool is_finite_at(const ChannelView *view, size_t offset)
{
    for (size_t channel = 0; channel < view->channels; channel++)
        if (!isfinite(view_channel(view, channel)[offset]))
            return false;
    return true;
}

/* One from each of as many even stretches, or all of them when there are few. */
static void pick_positions(Positions *picked, const ChannelView *view, uint64_t seed)
{
    Random random = {seed};
    size_t total = view->outer * view->inner;
    size_t wanted = MIN(total, POSITIONS);
    picked->count = 0;
    for (size_t i = 0; i < wanted; i++) {
        size_t first = i * total / wanted, end = (i + 1) * total / wanted;
        size_t position = first + random_bits(&random) % (end - first);
        size_t place = position % view->inner;
        size_t offset = view_offset(view, position / view->inner, place);
        if (!is_finite_at(view, offset))
            continue;
        picked->offsets[picked->count] = offset;
        picked->neighbours[picked->count++] = place > 0 ? offset - view->lanes : offset;
    }
}

__attribute__((always_inline)) static inline void
add_products(FixedSum *sums, float (*rows)[POSITIONS], size_t last, size_t count)
{
    /* The sums run faster after the products than between them. */
    float products[MOMENT_BLOCK];
    for (size_t earlier = 0; earlier <= last; earlier++)
        products[earlier] = dot_product(rows[last], rows[earlier], count);
    for (size_t earlier = 0; earlier <= last; earlier++)
        fixed_add(&sums[earlier], products[earlier]);
}

#if defined(__x86_64__)
/* The same additions in the same order, on wider registers and for the usual count. */
__attribute__((target("avx2"))) static void add_products_avx2(FixedSum *sums,
                                                              float (*rows)[POSITIONS], size_t last)
{
    add_products(sums, rows, last, POSITIONS);
}
#endif

static void add_row(FixedSum *sums, float (*rows)[POSITIONS], size_t last, size_t count)
{
#if defined(__x86_64__)
    if (count == POSITIONS && __builtin_cpu_supports("avx2")) {
        add_products_avx2(sums, rows, last);
        return;
    }
#endif
    add_products(sums, rows, last, count);
}

void moments_add(Moments *moments, const ChannelView *view, uint64_t seed)
{
    Positions picked;
    pick_positions(&picked, view, seed);
    moments->positions += picked.count;

    float rows[MOMENT_BLOCK][POSITIONS];
    FixedSum *product = moments->sums + 2 * view->channels;
    for (size_t channel = 0; channel < view->channels; channel++) {
        const float *values = view_channel(view, channel);
        float *row = rows[channel % MOMENT_BLOCK];
        float sum = 0, steps = 0;
        for (size_t i = 0; i < picked.count; i++) {
            row[i] = values[picked.offsets[i]];
            float step = row[i] - values[picked.neighbours[i]];
            sum += row[i];
            steps += step * step;
        }
        fixed_add(&moments->sums[channel], sum);
        fixed_add(&moments->sums[view->channels + channel], steps);
        add_row(product, rows, channel % MOMENT_BLOCK, picked.count);
        product += channel % MOMENT_BLOCK + 1;
    }
}

void moments_merge(Moments *sum, const Moments *part)
{
    sum->positions += part->positions;
    for (size_t i = 0; i < sum->count; i++) {
        sum->sums[i].whole += part->sums[i].whole;
        sum->sums[i].fraction += part->sums[i].fraction;
    }
}

double moments_mean(const Moments *moments, size_t channel)
{
    return fixed_mean(moments, channel);
}

double moments_squared_step(const Moments *moments, size_t channel)
{
    return fixed_mean(moments, moments->channels + channel);
}

double moments_product(const Moments *moments, size_t channel, size_t earlier)
{
    size_t index = products_before(channel) + earlier % MOMENT_BLOCK;
    return fixed_mean(moments, 2 * moments->channels + index);
}

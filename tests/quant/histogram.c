#include "quant/calibrate/histogram.h"

#include <math.h>

#include "base/random.h"
#include "quant/calibrate/moments.h"
#include "tests/support/test.h"

enum { COUNT = 35003 };

/* Of both signs, over more octaves than a histogram keeps. */
static float *wide_values(void)
{
    float *values = ARENA_ARRAY(&test_arena, float, COUNT);
    Random random = {1};
    for (size_t i = 0; i < COUNT; i++)
        values[i] = ldexpf((float)random_normal(&random), (int)(i / 1400) - 20);
    values[7] = 0;
    values[8] = -0.0F;
    values[9] = 1e-42F;
    return values;
}

static Histogram counted(const Binner *binner, const float *values, size_t count)
{
    Histogram histogram = {0};
    histogram_add(&histogram, binner, values, count);
    return histogram;
}

static void assert_same(const Histogram *a, const Histogram *b)
{
    ck_assert_uint_eq(float_bits(a->extremes.least), float_bits(b->extremes.least));
    ck_assert_uint_eq(float_bits(a->extremes.greatest), float_bits(b->extremes.greatest));
    ck_assert_mem_eq(a->counts, b->counts, sizeof a->counts);
}

START_TEST(every_kernel_counts_as_the_plain_one_does)
{
    float *values = wide_values();
    const float spoilers[] = {0, NAN, INFINITY, -INFINITY};
    values[100] = values[4111] = spoilers[_i];
    Histogram plain = counted(&plain_binner, values, COUNT);
    uint64_t total = 0;
    for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++)
        total += plain.counts[bin];
    ck_assert_uint_eq(total, _i == 0 ? COUNT : COUNT - 2);
    for (size_t i = 0; binner_at(i); i++) {
        Histogram fast = counted(binner_at(i), values, COUNT);
        assert_same(&plain, &fast);
    }
}

static double mass_within(const Histogram *histogram, float limit)
{
    double mass = 0;
    for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++) {
        Extremes span = histogram_bin(histogram, bin);
        mass += span.least >= -limit && span.greatest <= limit ? (double)histogram->counts[bin] : 0;
    }
    return mass;
}

START_TEST(thin_counts_keep_the_extremes_and_average_to_the_whole)
{
    enum { STRIDE = 19 };
    float *values = wide_values();
    values[100] = _i == 0 ? 0 : NAN;
    Histogram whole = counted(&plain_binner, values, COUNT), all_offsets = {0};
    for (uint64_t seed = 0; seed < STRIDE; seed++) {
        Histogram thin = {0};
        histogram_add_thinly(&thin, binner_at(0), values, COUNT, seed);
        ck_assert_float_eq(thin.extremes.least, whole.extremes.least);
        ck_assert_float_eq(thin.extremes.greatest, whole.extremes.greatest);
        ck_assert_double_eq_tol(mass_within(&thin, 1), mass_within(&whole, 1), 0.01 * COUNT);
        histogram_merge(&all_offsets, &thin);
    }
    for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++)
        ck_assert_uint_eq(all_offsets.counts[bin], STRIDE * whole.counts[bin]);
}

START_TEST(order_and_grouping_do_not_matter)
{
    const float *values = wide_values();
    Histogram whole = counted(binner_at(0), values, COUNT), backwards = {0};
    for (size_t i = COUNT; i-- > 0;)
        histogram_add(&backwards, binner_at(0), values + i, 1);
    assert_same(&whole, &backwards);

    Histogram small = counted(binner_at(0), values, 3000);
    Histogram large = counted(binner_at(0), values + 3000, COUNT - 3000), sum = small;
    histogram_merge(&sum, &large);
    histogram_merge(&large, &small);
    assert_same(&whole, &sum);
    assert_same(&whole, &large);
}

static size_t ascending_bin(size_t rank)
{
    return rank < LEVELS ? 2 * rank + 1 : 2 * (HISTOGRAM_BINS - 1 - rank);
}

START_TEST(a_value_lies_in_its_bin)
{
    Histogram histogram = counted(&plain_binner, (const float[]){-3.1F, 100, 1e-9F}, 3);
    Extremes bins[3];
    size_t found = 0;
    for (size_t rank = 0; rank < HISTOGRAM_BINS; rank++)
        if (histogram.counts[ascending_bin(rank)] > 0 && found < COUNT_OF(bins))
            bins[found++] = histogram_bin(&histogram, ascending_bin(rank));
    ck_assert_uint_eq(found, 3);
    ck_assert(bins[0].least == -3.1F && bins[0].greatest == -3);
    ck_assert(bins[1].least == 0 && bins[1].greatest == 0);
    ck_assert(bins[2].least == 96 && bins[2].greatest == 100);
}

START_TEST(moments_skip_positions_that_are_not_finite)
{
    const float values[] = {1, 2, 3, NAN, -2, 4, 6, 8};
    Moments *moments = moments_new(&test_arena, 2);
    moments_add(moments, &(ChannelView){values, 1, 2, 4, 1}, 0);
    ck_assert_uint_eq(moments->positions, 3);
    ck_assert_double_eq(moments_mean(moments, 0), 2);
    ck_assert_double_eq_tol(moments_product(moments, 1, 0), (-2 + 8 + 18) / 3.0, 1e-9);
    ck_assert_double_eq_tol(moments_squared_step(moments, 1), (36 + 4) / 3.0, 1e-9);
}

TEST_CASE(histogram)
{
    tcase_add_loop_test(tcase, every_kernel_counts_as_the_plain_one_does, 0, 4);
    tcase_add_loop_test(tcase, thin_counts_keep_the_extremes_and_average_to_the_whole, 0, 2);
    tcase_add_test(tcase, order_and_grouping_do_not_matter);
    tcase_add_test(tcase, a_value_lies_in_its_bin);
    tcase_add_test(tcase, moments_skip_positions_that_are_not_finite);
}

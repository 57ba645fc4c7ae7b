#include "quant/plan/range.h"

#include <math.h>

#include "base/random.h"
#include "tests/support/test.h"

/* Normal noise of deviation `spread`, and one value apart. */
static Distribution noise_with(float spread, float outlier, Curve after)
{
    enum { COUNT = 4096, REPEATS = 1 << 16 };
    Histogram *histogram = ARENA_NEW(&test_arena, Histogram);
    Random random = {2};
    for (size_t i = 0; i < COUNT; i++)
        histogram_add(histogram, &plain_binner, &(float){spread * (float)random_normal(&random)},
                      1);
    for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++)
        histogram->counts[bin] *= REPEATS;
    histogram_add(histogram, &plain_binner, &outlier, 1);
    Distribution distribution = {0};
    VECTOR_PUSH(&test_arena, &distribution, (Part){histogram, .after = after, .factor = 1});
    return distribution;
}

static QuantOptions settled(QuantOptions options)
{
    assert_ok(quant_options_settle(&options, &test_error));
    return options;
}

START_TEST(only_minmax_follows_an_outlier)
{
    Distribution distribution = noise_with(1, 50, (Curve){0});
    QuantOptions options = settled((QuantOptions){0});
    Extremes range = range_choose(&distribution, (Method)_i, &options);
    if (_i == METHOD_MINMAX)
        ck_assert_float_eq(range.greatest, 50);
    else
        ck_assert_msg(range.greatest > 3 && range.greatest < 10, "%g", range.greatest);
    ck_assert_msg(range.least < -3 && range.least > -5, "%g", range.least);
}

START_TEST(what_a_silu_flattens_is_clipped)
{
    QuantOptions options = settled((QuantOptions){0});
    Distribution plain = noise_with(10, 0, (Curve){0});
    Distribution gated = noise_with(10, 0, (Curve){.kind = CURVE_SILU});
    ck_assert_float_lt(range_choose(&plain, METHOD_MSE, &options).least, -30);
    Extremes range = range_choose(&gated, METHOD_MSE, &options);
    ck_assert_msg(range.least > -10 && range.least < -5, "%g", range.least);
    ck_assert_float_gt(range.greatest, 30);
}

/* 0 to 1 on a ramp, whose values thin out towards 1 with a high power. */
static Distribution few_values(float power, Curve before)
{
    enum { COUNT = 4096 };
    Histogram *histogram = ARENA_NEW(&test_arena, Histogram);
    for (size_t i = 1; i <= COUNT; i++)
        histogram_add(histogram, &plain_binner, &(float){powf((float)i / COUNT, power)}, 1);
    Distribution distribution = {0};
    VECTOR_PUSH(&test_arena, &distribution, (Part){histogram, before, .factor = 1});
    return distribution;
}

START_TEST(a_thin_tail_gets_headroom_and_a_limit_none)
{
    QuantOptions options = settled((QuantOptions){0});
    Distribution thin = few_values(200, (Curve){0}), even = few_values(1, (Curve){0});
    Distribution capped = few_values(200, (Curve){.kind = CURVE_CLIP, .high = 1.2F});
    Extremes range = range_choose(&thin, METHOD_MSE, &options);
    ck_assert_msg(range.greatest > 1.3 && range.greatest < 1.8, "%g", range.greatest);
    ck_assert_float_eq(range.least, 0);
    ck_assert_float_eq(range_choose(&thin, METHOD_MINMAX, &options).greatest, 1);
    ck_assert_float_eq(range_choose(&even, METHOD_MSE, &options).greatest, 1);
    ck_assert_float_eq(range_choose(&capped, METHOD_MSE, &options).greatest, 1.2F);
}

START_TEST(a_selective_channel_gets_more_headroom)
{
    QuantOptions options = settled((QuantOptions){0});
    Distribution thin = few_values(200, (Curve){0});
    float usual = range_choose(&thin, METHOD_MSE, &options).greatest;
    thin.items[0].is_selective = true;
    ck_assert_float_gt(range_choose(&thin, METHOD_MSE, &options).greatest, 1.3 * usual);
}

START_TEST(values_far_from_zero_are_kept)
{
    QuantOptions options = settled((QuantOptions){0});
    Distribution high = few_values(0.1F, (Curve){0});
    Distribution floored = few_values(1, (Curve){.kind = CURVE_CLIP, .low = 0.6F, .high = 1});
    ck_assert_float_gt(range_choose(&high, (Method)_i, &options).greatest, 0.95F);
    ck_assert_float_gt(range_choose(&floored, (Method)_i, &options).greatest, 0.95F);
}

START_TEST(scales_suit_their_type)
{
    static const struct {
        QuantOptions options;
        float step;
        int32_t zero_point;
    } rows[] = {
        {{.activation = ELEMENT_UINT8}, 4.0F / 255, 64},
        {{.activation = ELEMENT_INT8}, 4.0F / 255, -64},
        {{.activation = ELEMENT_INT8, .symmetric = true}, 3.0F / 127, 0},
        {{.activation = ELEMENT_UINT8, .symmetric = true}, 3.0F / 127, 128},
        {{.activation = ELEMENT_UINT16}, 4.0F / 65535, 16384},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        QuantOptions options = settled(rows[i].options);
        Grid grid = grid_covering((Extremes){-1, 3}, &options);
        ck_assert_float_eq_tol(grid.step, rows[i].step, 1e-8F);
        ck_assert_int_eq(grid.zero_point, rows[i].zero_point);
        ck_assert_float_gt(grid_covering((Extremes){0, 0}, &options).step, 0);
    }
}

START_TEST(a_target_may_ask_for_a_least_range)
{
    QuantOptions options = {0};
    assert_ok(target_find(&options.target, "qnn", &test_error));
    options = settled(options);
    Grid grid = grid_covering((Extremes){0, 1e-7F}, &options);
    ck_assert_float_eq_tol(grid_range(grid).greatest, 1e-4F, 1e-9F);
}

TEST_CASE(range)
{
    tcase_add_loop_test(tcase, only_minmax_follows_an_outlier, METHOD_MSE, METHOD_ENTROPY + 1);
    tcase_add_test(tcase, what_a_silu_flattens_is_clipped);
    tcase_add_test(tcase, a_selective_channel_gets_more_headroom);
    tcase_add_test(tcase, a_thin_tail_gets_headroom_and_a_limit_none);
    tcase_add_loop_test(tcase, values_far_from_zero_are_kept, METHOD_MSE, METHOD_ENTROPY + 1);
    tcase_add_test(tcase, scales_suit_their_type);
    tcase_add_test(tcase, a_target_may_ask_for_a_least_range);
}

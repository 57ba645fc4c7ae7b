/* The model of rounding noise, and the factors that it chooses. */
#include <math.h>

#include "quant/plan/noise.h"
#include "tests/quant/run.h"

START_TEST(the_pulls_are_the_slope_of_the_harm)
{
    size_t groups[] = {0, 1, 0};
    ChannelNoise channels[] = {{2, 0.3, 5}, {7, 0.2, 1.5}, {0.5, 0.4, 3}};
    Noise noise = {{groups, COUNT_OF(groups)}, channels, .is_of_weights = _i};
    for (size_t group = 0; group < 2; group++) {
        float factors[] = {1.5F, 4};
        Pull pulls[2] = {0};
        double harm = noise_harm(pulls, &noise, factors);
        factors[group] *= 1.001F;
        double slope = (noise_harm(NULL, &noise, factors) - harm) / log(1.001);
        ck_assert_double_eq_tol(slope, 2 * (pulls[group].rise - pulls[group].fall), 0.01 * harm);
        ck_assert_double_gt(fabs(slope), 0.1 * harm);
    }
}

#define FLOAT_ENTRY                                                                                \
    "input x float32[1,4,16,16]; const up float32[1,4,1,1] 30 1 0.1 0.03\n"                        \
    "const down float32[1,4,1,1] 0.03 1 10 30; const v0 float32[4,4,1,1] ~0.3\n"                   \
    "const u0 float32[4,4,1,1] ~0.3; const rows float32[4,1,1,1] 30 1 0.1 0.03\n"                  \
    "v = Mul(v0, down); u = Mul(u0, rows); b = Conv(x, u); t = Softmax(x); a = Mul(t, up)\n"

static const char *const joins[] = {
    "r = Add(a, b); y = Conv(r, v)",
    "j = Concat(a, b) axis=1; both = Concat(v, v) axis=1; y = Conv(j, both)",
    "j = Concat(a, a) axis=1; both = Concat(v, v) axis=1; y = Conv(j, both)",
    "j = Concat(b, a) axis=1; p, q = Split(j) axis=1; r = Add(p, q); y = Conv(r, v)",
};

START_TEST(a_float_tensor_is_equalized_with_those_that_it_joins)
{
    const char *model = arena_printf(&test_arena, FLOAT_ENTRY "%s", joins[_i]);
    quantized(model, (QuantOptions){.skipped_steps = STEP_EQUALIZE});
    double without = decibels();
    quantized(model, (QuantOptions){0});
    ck_assert_double_gt(decibels(), MAX(without + 10, 28));
}

START_TEST(even_channels_get_no_node)
{
    quantized("input x float32[256,8]; const w float32[8,8] ~0.3; t = Tanh(x); y = MatMul(t, w)",
              (QuantOptions){0});
    ck_assert_uint_eq(node_count("Div"), 0);
}

TEST_CASE(equalize)
{
    tcase_add_checked_fixture(tcase, NULL, tear_down);
    tcase_add_loop_test(tcase, the_pulls_are_the_slope_of_the_harm, 0, 2);
    tcase_add_loop_test(tcase, a_float_tensor_is_equalized_with_those_that_it_joins, 0,
                        COUNT_OF(joins));
    tcase_add_test(tcase, even_channels_get_no_node);
}

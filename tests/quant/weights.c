#include "quant/weights/weights.h"

#include <math.h>

#include "base/random.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

enum { INPUTS = 32, POSITIONS = 512 };

static const char *const paired_layers[] = {
    "const w float32[4,3,3,3] ~1; y = Conv(x, w)",
    "const w float32[4,2,3,3] 0.9; y = Conv(x, w) group=2",
    "const w float32[17,4] ~1; y = MatMul(x, w)",
    "const w float32[2,16,4] 0.9; y = MatMul(x, w)",
    "const w float32[4,16] -0.9; y = Gemm(x, w) transB=1",
};

static Layer layer_in(const char *statements)
{
    Layer layer;
    ck_assert(
        layer_of(&layer, node_making(sketch("input x float32; %s; output y", statements), "y")));
    return layer;
}

static RoundedLayer rounded(const Layer *layer, Rounding rounding)
{
    RoundedLayer result;
    rounding.per_channel = true;
    rounding.input.step = 0.01F;
    ck_assert(layer_round(&result, &test_arena, layer, &rounding));
    return result;
}

START_TEST(no_pair_can_saturate)
{
    Layer layer = layer_in(paired_layers[_i]);
    Saturation full = weight_saturation(&layer.layout, rounded(&layer, (Rounding){0}).integers);
    RoundedLayer safe = rounded(&layer, (Rounding){.pairing = PAIRS_OF_NEIGHBOURS});
    Saturation saturation = weight_saturation(&layer.layout, safe.integers);
    ck_assert_uint_gt(full.saturating, 0);
    ck_assert_uint_eq(saturation.saturating, 0);
    ck_assert_int_ge(saturation.worst, PAIR_LIMIT - 2);
}

START_TEST(no_two_weights_can_saturate_where_any_may_pair)
{
    Layer layer = layer_in(paired_layers[_i]);
    RoundedLayer safe = rounded(&layer, (Rounding){.pairing = PAIRS_OF_ANY});
    int worst = weight_worst_of_any_pair(&layer.layout, safe.integers);
    ck_assert_int_le(worst, PAIR_LIMIT);
    ck_assert_int_gt(worst, PAIR_LIMIT * 3 / 4);
}

START_TEST(a_scale_rises_until_the_bias_fits)
{
    Layer layer =
        layer_in("const w float32[2,4,1,1] ~1e-9; const b float32[2] 2; y = Conv(x, w, b)");
    RoundedLayer result = rounded(&layer, (Rounding){0});
    ck_assert_double_le(2 / (0.01 * tensor_real(result.scales, 0)), INT32_MAX);
}

/* Rows of channels that mostly move together, around a mean of 3. */
static const float *inputs_with_wide_channel(Moments *moments, size_t wide, float factor)
{
    float *inputs = ARENA_ARRAY(&test_arena, float, POSITIONS *INPUTS);
    Random random = {3};
    for (float *row = inputs; row < inputs + POSITIONS * INPUTS; row += INPUTS) {
        double common = 3 + random_normal(&random);
        for (size_t i = 0; i < INPUTS; i++)
            row[i] = (float)(common + 0.1 * random_normal(&random));
        row[wide] *= factor;
        moments_add(moments, &(ChannelView){row, 1, INPUTS, 1, 1}, 0);
    }
    return inputs;
}

static const float *related_inputs(Moments *moments)
{
    return inputs_with_wide_channel(moments, 0, 1);
}

static double output_error(const Layer *layer, const RoundedLayer *result, const float *inputs)
{
    double sum = 0;
    for (size_t position = 0; position < POSITIONS; position++) {
        for (size_t row = 0; row < layer->outputs; row++) {
            double error = result->bias ? tensor_real(result->bias, row) : 0;
            for (size_t i = 0; i < INPUTS; i++) {
                size_t index = row * INPUTS + i;
                double weight =
                    tensor_real(result->integers, index) * tensor_real(result->scales, row);
                error +=
                    (weight - tensor_real(layer->weight, index)) * inputs[position * INPUTS + i];
            }
            sum += error * error;
        }
    }
    return sum;
}

START_TEST(each_step_lowers_the_error_of_the_output)
{
    Layer layer = layer_in("const w float32[16,32] ~1; y = Gemm(x, w) transB=1");
    Moments *moments = moments_new(&test_arena, INPUTS);
    const float *inputs = related_inputs(moments);
    Rounding rounding = {.input.moments = moments, .pairing = PAIRS_OF_NEIGHBOURS};
    RoundedLayer nearest = rounded(&layer, rounding);
    rounding.corrects_bias = true;
    RoundedLayer corrected = rounded(&layer, rounding);
    rounding.compensates = true;
    RoundedLayer compensated = rounded(&layer, rounding);

    double middle = output_error(&layer, &corrected, inputs);
    ck_assert_double_lt(5 * middle, output_error(&layer, &nearest, inputs));
    ck_assert_double_lt(5 * output_error(&layer, &compensated, inputs), middle);
    ck_assert_uint_eq(weight_saturation(&layer.layout, compensated.integers).saturating, 0);
}

/* Only the weights that are rounded later can make up for its error. */
START_TEST(a_wide_channel_is_made_up_for_wherever_it_lies)
{
    Layer layer = layer_in("const w float32[64,32] ~1; y = Gemm(x, w) transB=1");
    double errors[2];
    for (size_t end = 0; end < COUNT_OF(errors); end++) {
        Moments *moments = moments_new(&test_arena, INPUTS);
        const float *inputs = inputs_with_wide_channel(moments, end * (INPUTS - 1), 8);
        RoundedLayer result = rounded(
            &layer,
            (Rounding){.input.moments = moments, .compensates = true, .corrects_bias = true});
        errors[end] = output_error(&layer, &result, inputs);
    }
    ck_assert_double_lt(errors[1], 1.5 * errors[0]);
}

START_TEST(compensation_moves_no_weight_beyond_its_neighbours)
{
    Layer layer = layer_in("const w float32[16,32] ~1; y = Gemm(x, w) transB=1");
    Moments *moments = moments_new(&test_arena, INPUTS);
    related_inputs(moments);
    RoundedLayer result =
        rounded(&layer, (Rounding){.input.moments = moments, .compensates = true});
    for (size_t i = 0; i < layer.weight->count; i++) {
        double steps = tensor_real(layer.weight, i) / tensor_real(result.scales, i / INPUTS);
        ck_assert_double_le(fabs(tensor_real(result.integers, i) - steps), 1.0001);
    }
}

TEST_CASE(weights)
{
    tcase_add_loop_test(tcase, no_pair_can_saturate, 0, COUNT_OF(paired_layers));
    tcase_add_loop_test(tcase, no_two_weights_can_saturate_where_any_may_pair, 0,
                        COUNT_OF(paired_layers));
    tcase_add_test(tcase, a_scale_rises_until_the_bias_fits);
    tcase_add_test(tcase, a_wide_channel_is_made_up_for_wherever_it_lies);
    tcase_add_test(tcase, compensation_moves_no_weight_beyond_its_neighbours);
    tcase_add_test(tcase, each_step_lowers_the_error_of_the_output);
}

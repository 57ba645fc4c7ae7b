/* Integers only where the cost model says that they are faster. */
#include "ir/edit.h"
#include "target/conv_kernels.h"
#include "tests/quant/run.h"
#include "tests/support/sketch.h"

#define DEPTHWISE                                                                                  \
    "input x float32[1,1024,12,12]; const w float32[1024,1,5,5] ~0.2; const b float32[1024] ~1\n"  \
    "a = Conv(x, w, b) group=1024 pads=[2,2,2,2]; y = Conv(a, w) group=1024 pads=[2,2,2,2]"

START_TEST(a_slow_region_keeps_only_integer_weights)
{
    quantized(DEPTHWISE, (QuantOptions){0});
    ck_assert_uint_eq(result.weights_only_layers, 2);
    ck_assert_double_eq(result.integer_share, 0);
    ck_assert_str_eq(operators_of(result.model), "Cast Mul Conv Cast Mul Conv");
    ck_assert_uint_eq(kernel_count("Cast") + kernel_count("Mul"), 0);
    ck_assert_double_gt(decibels(), 40);

    quantized(DEPTHWISE, (QuantOptions){.skipped_steps = STEP_CHOOSE_FORMS});
    ck_assert_uint_eq(result.weights_only_layers, 0);
    quantized(DEPTHWISE, for_target("qnn"));
    ck_assert_uint_eq(result.weights_only_layers, 0);
}

START_TEST(a_slow_region_keeps_its_fast_tail)
{
    quantized("input x float32[1,64,64,64]; const w float32[64,1,7,7] ~0.1\n"
              "const v float32[64,64,3,3] ~0.04\n"
              "a = Conv(x, w) group=64 pads=[3,3,3,3]; b = Conv(a, w) group=64 pads=[3,3,3,3]\n"
              "p = MaxPool(b) kernel_shape=[8,8] strides=[8,8]\n"
              "const u float32[64,64,1,1] ~0.1\n"
              "c = Conv(p, v) pads=[1,1,1,1]; d = Conv(c, v) pads=[1,1,1,1]; y = Conv(d, u)",
              (QuantOptions){0});
    ck_assert_uint_eq(result.weights_only_layers, 2);
    ck_assert_uint_ge(kernel_count("QLinearConv"), 2);
    ck_assert_ptr_nonnull(strstr(operators_of(result.model), "MaxPool Sum QuantizeLinear"));
    ck_assert_double_gt(decibels(), 25);
}

START_TEST(a_fast_region_stays_on_integers)
{
    quantized("input x float32[1,64,16,16]; const w float32[64,64,3,3] ~0.04\n"
              "const u float32[64,64,1,1] ~0.1; a = Conv(x, w); b = Conv(a, w); y = Conv(b, u)",
              (QuantOptions){0});
    ck_assert_uint_eq(result.weights_only_layers, 0);
    ck_assert_uint_eq(result.integer_layers, 3);
    ck_assert_uint_ge(kernel_count("QLinearConv"), 2);
}

#define BETWEEN_DENSE(middle)                                                                      \
    "input x float32[1,64,24,24]; const w float32[64,64,3,3] ~0.04\n"                              \
    "const u float32[32,64,1,1] ~0.1; a = Conv(x, w); b = Conv(a, w)\n" middle                     \
    "; r = Relu(m); p = MaxPool(r) kernel_shape=[2,2]; c = Conv(p, w); d = Conv(c, w); y = "       \
    "Conv(d, u)"

static const struct {
    const char *model;
    size_t float_layers;
} middles[] = {
    {BETWEEN_DENSE("const v float32[64,4,3,3] ~0.2; m = Conv(b, v) group=16"), 1},
    {BETWEEN_DENSE("const v float32[64,8,3,3] ~0.1; m = Conv(b, v) group=8"), 1},
    /* These lose less than their borders would cost. */
    {BETWEEN_DENSE("const v float32[64,32,3,3] ~0.1; m = Conv(b, v) group=2"), 0},
    {BETWEEN_DENSE("const v float32[64,1,3,3] ~0.3; m = Conv(b, v) group=64"), 0},
};

START_TEST(a_slow_layer_leaves_a_fast_region)
{
    quantized(middles[_i].model, (QuantOptions){0});
    ck_assert_uint_eq(result.weights_only_layers, middles[_i].float_layers);
    ck_assert_uint_eq(kernel_count("QLinearConv"), 5 - middles[_i].float_layers);
    /* Bytes are pooled quickly only behind an integer Conv. */
    ck_assert_uint_eq(strstr(operators_of(result.model), "MaxPool Sum") != NULL,
                      middles[_i].float_layers);
    ck_assert_double_gt(decibels(), 22);

    const char *name = "Conv";
    quantized(middles[_i].model, (QuantOptions){.quantize = {&name, 1, 1}});
    ck_assert_uint_eq(result.weights_only_layers, 0);
}

START_TEST(a_slow_stem_stays_on_integers_without_float_ends)
{
    quantized("input x float32[1,3,32,32]; const w float32[16,3,3,3] ~0.2\n"
              "const v float32[256,16,3,3] ~0.08; a = Conv(x, w); y = Conv(a, v)",
              (QuantOptions){.skipped_steps = STEP_FLOAT_ENDS});
    ck_assert_uint_eq(kernel_count("QLinearConv"), 2);
}

START_TEST(a_last_conv_without_an_integer_kernel_gets_constant_weights)
{
    quantized("input x float32[1,256,5,5]; const w float32[256,256,3,3] ~0.02\n"
              "const v float32[16,256,3,3] ~0.02; a = Conv(x, w) pads=[1,1,1,1]; y = Conv(a, v)",
              (QuantOptions){0});
    ck_assert_uint_eq(result.weights_only_layers, 1);
    ck_assert_uint_eq(kernel_count("DequantizeLinear"), 1);
}

static const struct {
    ConvSize size;
    TimedKernel in_float, on_integers;
} convs[] = {
    {{.groups = 1, .depth = 64, .outputs = 24, .is_map = true},
     TIME_BLOCKED_CONV,
     TIME_PACKED_CONV},
    {{.groups = 1, .depth = 64, .outputs = 24}, TIME_PLAIN_CONV, TIME_PACKED_CONV},
    {{.groups = 1, .depth = 64, .outputs = 8, .is_map = true},
     TIME_BLOCKED_CONV,
     TIME_INTEGER_CONV},
    {{.groups = 1, .depth = 3, .outputs = 16, .is_map = true},
     TIME_BLOCKED_CONV,
     TIME_INTEGER_CONV},
    {{.groups = 1, .depth = 58, .outputs = 64, .is_map = true}, TIME_PLAIN_CONV, TIME_INTEGER_CONV},
    {{.groups = 2, .depth = 16, .outputs = 16, .is_map = true},
     TIME_BLOCKED_CONV,
     TIME_INTEGER_CONV},
    {{.groups = 32, .depth = 1, .outputs = 2, .is_map = true}, TIME_PLAIN_CONV, TIME_INTEGER_CONV},
    {{.groups = 32, .depth = 1, .outputs = 1, .is_map = true},
     TIME_BLOCKED_DEPTHWISE,
     TIME_PACKED_DEPTHWISE},
    {{.groups = 24, .depth = 1, .outputs = 1, .is_map = true},
     TIME_BLOCKED_DEPTHWISE,
     TIME_INTEGER_DEPTHWISE},
    {{.groups = 58, .depth = 1, .outputs = 1, .is_map = true},
     TIME_PLAIN_DEPTHWISE,
     TIME_INTEGER_DEPTHWISE},
};

START_TEST(the_channels_decide_a_convs_kernel)
{
    ck_assert_int_eq(float_conv_kernel(for_target("cpu").target, &convs[_i].size),
                     convs[_i].in_float);
    ck_assert_int_eq(integer_conv_kernel(&convs[_i].size), convs[_i].on_integers);
}

#define TRUNK                                                                                      \
    "input x float32[1,64,12,12]; const w float32[64,64,3,3] ~0.04\n"                              \
    "const each float32[64,1,3,3] ~0.3; const one float32[64,64,1,1] ~0.1\n"                       \
    "a = Conv(x, w) pads=[1,1,1,1]; b = Conv(a, w) pads=[1,1,1,1]; c = Conv(b, w) "                \
    "pads=[1,1,1,1]\n"                                                                             \
    "t = Add(a, c)\n"

static const struct {
    const char *head;
    size_t float_layers;
} heads[] = {
    {"d = Conv(t, each) group=64; g = Sigmoid(d); s = Mul(d, g); y = Conv(s, one)", 2},
    {"d = Conv(t, each) group=64; r = Relu(d); y = Conv(r, one)", 2},
    {"d = Conv(t, one); r = Relu(d); y = Conv(r, one)", 0},
    {"e = Conv(t, w); d = Conv(e, each) group=64; y = Conv(d, one)", 0},
};

START_TEST(a_cheap_separable_head_stays_float)
{
    const char *model = arena_printf(&test_arena, TRUNK "%s", heads[_i].head);
    quantized(model, (QuantOptions){.skipped_steps = STEP_FLOAT_ENDS});
    ck_assert_uint_eq(result.weights_only_layers, 0);
    quantized(model, (QuantOptions){0});
    ck_assert_uint_eq(result.weights_only_layers, heads[_i].float_layers);
    ck_assert_uint_eq(kernel_count("QLinearSigmoid"), 0);
    ck_assert_uint_ge(kernel_count("QLinearConv"), 2);
    ck_assert_double_gt(decibels(), 25);
}

START_TEST(a_kept_last_layer_leaves_the_rest_of_its_head_float)
{
    Model *model = sketch(TRUNK "d = Conv(t, each) group=64; r = Relu(d); y = Conv(r, one)\n"
                                "output y float32");
    const char *last = "last";
    node_rename(model->graph->last, last);
    assert_ok(try_quantizing(model, (QuantOptions){.keep_float = {&last, 1, 1}}));
    ck_assert_uint_eq(result.integer_layers, 4);
    ck_assert_uint_eq(result.weights_only_layers, 1);
}

/* The head would cost under a twentieth of the time, but most of what integers gain. */
START_TEST(a_head_does_not_spend_the_gain_of_a_separable_model)
{
    /* Each p is a pointwise Conv, which gains, and each d a depthwise one, which loses. */
    static const char layers[] = "pddpddpddpddpddpddpddpddpddpdp";
    const char *model = "input x0 float32[1,64,40,40]; const each float32[64,1,3,3] ~0.33\n"
                        "const one float32[64,64,1,1] ~0.12\n";
    size_t count = strlen(layers);
    for (size_t i = 0; i < count; i++)
        model = arena_printf(&test_arena, "%sx%zu = Conv(x%zu, %s\n", model, i + 1, i,
                             layers[i] == 'p' ? "one)" : "each) group=64 pads=[1,1,1,1]");
    quantized(arena_printf(&test_arena,
                           "%st = Add(x%zu, x1); d = Conv(t, each) group=64; y = Conv(d, one)",
                           model, count),
              (QuantOptions){0});
    ck_assert_uint_eq(result.weights_only_layers, 0);
}

TEST_CASE(speed)
{
    tcase_add_checked_fixture(tcase, NULL, tear_down);
    tcase_add_test(tcase, a_slow_region_keeps_only_integer_weights);
    tcase_add_test(tcase, a_slow_region_keeps_its_fast_tail);
    tcase_add_test(tcase, a_fast_region_stays_on_integers);
    tcase_add_test(tcase, a_kept_last_layer_leaves_the_rest_of_its_head_float);
    tcase_add_loop_test(tcase, a_cheap_separable_head_stays_float, 0, COUNT_OF(heads));
    tcase_add_test(tcase, a_head_does_not_spend_the_gain_of_a_separable_model);
    tcase_add_loop_test(tcase, a_slow_layer_leaves_a_fast_region, 0, COUNT_OF(middles));
    tcase_add_test(tcase, a_slow_stem_stays_on_integers_without_float_ends);
    tcase_add_test(tcase, a_last_conv_without_an_integer_kernel_gets_constant_weights);
    tcase_add_loop_test(tcase, the_channels_decide_a_convs_kernel, 0, COUNT_OF(convs));
}

#include "ir/check.h"
#include "ir/query.h"
#include "passes/prune.h"
#include "tests/support/faults.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

#define PROLOGUE                                                                                   \
    "opset 17; opset com.microsoft 1; input x float32[1,2,1,2]\n"                                  \
    "const s float32[] 0.1; const z uint8[] 128; const zero uint8[] 0; const wz int8[] 0\n"        \
    "const coarse float32[] 2.51; const wi int8[2,2,1,1] 3 -5 7 11; xq = QuantizeLinear(x, s, "    \
    "z)\n"
#define LAYER                                                                                      \
    PROLOGUE "xd = DequantizeLinear(xq, s, z); w = DequantizeLinear(wi, s, wz); a = Conv(xd, w)\n"
#define LAYER_OPERATORS "QuantizeLinear DequantizeLinear DequantizeLinear Conv"
#define ROUNDED_LAYER LAYER "aq = QuantizeLinear(a, s, z); ad = DequantizeLinear(aq, s, z)\n"
#define DETECTOR                                                                                   \
    ROUNDED_LAYER "p = Sigmoid(ad); j = Concat(ad, p) axis=1\n"                                    \
                  "jq = QuantizeLinear(j, coarse, zero); y = DequantizeLinear(jq, coarse, zero)\n" \
                  "output y"
#define SIGNED_LAYER                                                                               \
    "opset 21; input x float32[1,2,1,2]; const w float32[2,2,1,1] ~1; const s float32[] 0.1\n"     \
    "a = Conv(x, w); aq = QuantizeLinear(a, s) output_dtype=3\n"
#define INTEGER_DETECTOR                                                                           \
    PROLOGUE "a = QLinearConv(xq, s, z, wi, s, wz, s, z); t = Transpose(a)\n"                      \
             "p = com.microsoft.QLinearSigmoid(t, s, z, s, z)\n"                                   \
             "j = com.microsoft.QLinearConcat(coarse, zero, t, s, z, p, s, z) axis=1\n"            \
             "y = DequantizeLinear(j, coarse, zero); output y"

static const struct {
    const char *model, *rescued;
} rescues[] = {
    {DETECTOR, LAYER_OPERATORS " Sigmoid Concat"},
    {INTEGER_DETECTOR, "QuantizeLinear QLinearConv DequantizeLinear Transpose Sigmoid Concat"},
    /* A Q that stands for a Relu, or for a Clip to 6, leaves it behind. */
    {LAYER "aq = QuantizeLinear(a, s, zero); ad = DequantizeLinear(aq, s, zero); y = Neg(ad)\n"
           "output y",
     LAYER_OPERATORS " Relu Neg"},
    {LAYER "const six float32[] 0.023529412; aq = QuantizeLinear(a, six, zero)\n"
           "ad = DequantizeLinear(aq, six, zero); y = Neg(ad); output y",
     LAYER_OPERATORS " Clip Neg"},
    /* Signed integers without a zero point stand for no Relu, also when they are moved. */
    {SIGNED_LAYER "ad = DequantizeLinear(aq, s); y = Neg(ad); output y", "Conv Neg"},
    {SIGNED_LAYER "t = Transpose(aq); ad = DequantizeLinear(t, s); y = Neg(ad); output y",
     "Conv Transpose Neg"},
    /* The largest value that calibration saw is no bound, and one pair may follow another. */
    {ROUNDED_LAYER
     "const most float32[] 0.294117647; i = ArgMax(ad); c = Cast(i) to=float32\n"
     "cq = QuantizeLinear(c, most, zero); y = DequantizeLinear(cq, most, zero); output y",
     LAYER_OPERATORS " ArgMax Cast"},
    {LAYER "aq = QuantizeLinear(a, s, zero); ad = DequantizeLinear(aq, s, zero)\n"
           "bq = QuantizeLinear(ad, coarse, z); bd = DequantizeLinear(bq, coarse, z); y = Neg(bd); "
           "output y",
     LAYER_OPERATORS " Relu Neg"},
    /* The body of the network stays integer, and so does a pair that rescales. */
    {ROUNDED_LAYER "y = Conv(ad, w); output y",
     LAYER_OPERATORS " QuantizeLinear DequantizeLinear Conv"},
    {LAYER "aq = QuantizeLinear(a, s, z); ad = DequantizeLinear(aq, coarse, z); y = Neg(ad)\n"
           "output y",
     LAYER_OPERATORS " QuantizeLinear DequantizeLinear Neg"},
};

static const struct {
    const char *integers;
    double step;
    double restored[2]; /* both 0 if that is impossible */
} constants[] = {
    {"2 255", 79.5 / 255, {0.5, 79.5}},
    {"64 255", 32.0 / 255, {8, 32}},
    {"7 255", 373.0 / 255, {0, 0}},
    {"100 255", 0.7 / 255, {0, 0}},
};

static Status rescue(Model *model, ChangeLog *log, Error *error)
{
    TRY(model_prune(model, &(PruneOptions){.rescue = true}, log, error));
    return model_check(model, error);
}

static bool warned(const ChangeLog *log, const char *words)
{
    for (size_t i = 0; i < log->warnings.count; i++)
        if (strstr(log->warnings.items[i], words))
            return true;
    return false;
}

START_TEST(the_decode_returns_to_float)
{
    Model *model = sketch("%s", rescues[_i].model);
    ChangeLog log = {0};
    for (int run = 0; run < 2; run++) {
        assert_ok(rescue(model, &log, &test_error));
        ck_assert_str_eq(operators_of(model), rescues[_i].rescued);
    }
    ck_assert(warned(&log, "nothing to rescue"));
    change_log_free(&log);
}
END_TEST

START_TEST(a_constant_is_restored_or_named)
{
    Model *model =
        sketch(ROUNDED_LAYER "const ki uint8[2] %s; const ks float32[] %.9g\n"
                             "k = DequantizeLinear(ki, ks, zero); y = Pow(ad, k); output y",
               constants[_i].integers, constants[_i].step);
    ChangeLog log = {0};
    assert_ok(rescue(model, &log, &test_error));
    const Tensor *restored = value_constant(node_making(model, "y")->inputs[1]);
    bool is_lost = constants[_i].restored[1] == 0;
    ck_assert(is_lost == !restored);
    ck_assert(is_lost == warned(&log, "cannot recover 'ki'"));
    for (size_t i = 0; restored && i < 2; i++)
        ck_assert_double_eq(tensor_real(restored, i), constants[_i].restored[i]);
    ck_assert(warned(&log, "cannot recover what 1 learned layer lost"));
    change_log_free(&log);
}
END_TEST

START_TEST(rounded_resize_scales_become_exact)
{
    Model *model =
        sketch(PROLOGUE "const fi uint8[4] 128 128 255 255; const fs float32[] 0.0078431\n"
                        "f = DequantizeLinear(fi, fs, zero); u = Resize(x, _, f)\n"
                        "w = DequantizeLinear(wi, s, wz); y = Conv(u, w); output y");
    ChangeLog log = {0};
    assert_ok(rescue(model, &log, &test_error));
    const Tensor *scales = value_constant(node_making(model, "u")->inputs[2]);
    ck_assert(scales &&
              tensor_equal(scales, tensor_of_floats(&test_arena, (float[]){1, 1, 2, 2}, 4)));
    change_log_free(&log);
}
END_TEST

START_TEST(an_infinite_scale_is_beyond_rescue)
{
    Model *model = sketch(ROUNDED_LAYER "const t float32[] inf; k = DequantizeLinear(z, t, zero)\n"
                                        "y = Add(ad, k); output y");
    ChangeLog log = {0};
    assert_ok(rescue(model, &log, &test_error));
    ck_assert(warned(&log, "its scale is inf"));
    change_log_free(&log);
}
END_TEST

START_TEST(a_float_model_needs_no_rescue)
{
    ChangeLog log = {0};
    assert_ok(rescue(sketch("input x float32[2]; y = Neg(x); output y"), &log, &test_error));
    ck_assert(warned(&log, "not quantized"));
    change_log_free(&log);
}
END_TEST

static Status rescue_clone(Text *result, void *user, Error *error)
{
    Model *model;
    TRY(model_clone(&model, user, error));
    ChangeLog log = {0};
    StringList only = {.items = (const char *[]){"dead-nodes"}, .count = 1};
    Status status = model_prune(model, &(PruneOptions){.rescue = true, .only = only}, &log, error);
    text_printf(result, "%zu", model->graph->node_count);
    change_log_free(&log);
    model_free(model);
    return status == STATUS_OK ? text_status(result, error) : status;
}

START_TEST(a_rescue_survives_allocation_faults)
{
    assert_survives_allocation_faults(
        rescue_clone,
        sketch(PROLOGUE "p = com.microsoft.QLinearMul(xq, s, z, z, s, zero, s, zero)\n"
                        "y = DequantizeLinear(p, s, zero); output y"));
}
END_TEST

TEST_CASE(rescue)
{
    tcase_add_loop_test(tcase, the_decode_returns_to_float, 0, COUNT_OF(rescues));
    tcase_add_loop_test(tcase, a_constant_is_restored_or_named, 0, COUNT_OF(constants));
    tcase_add_test(tcase, rounded_resize_scales_become_exact);
    tcase_add_test(tcase, an_infinite_scale_is_beyond_rescue);
    tcase_add_test(tcase, a_float_model_needs_no_rescue);
    tcase_add_test(tcase, a_rescue_survives_allocation_faults);
}

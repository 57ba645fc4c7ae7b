/* A last layer that the decode takes apart. */
#include <math.h>

#include "tests/quant/run.h"

/* Floats are afforded only after enough work. */
#define BODY_OF(sizes, weight, pads)                                                               \
    "input x float32" sizes "; const w float32" weight " ~0.03; a = Conv(x, w) pads=" pads "\n"    \
    "const u float32[32,64,1,1] ~0.2; b = Conv(a, u); s = Sigmoid(b); hidden = Mul(b, s)\n"        \
    "const v float32[24,32,1,1] ~0.3; const bias float32[24] ~1\n"
#define BODY(sizes) BODY_OF(sizes, "[64,16,9,9]", "[4,4,4,4]")
#define FIXED BODY("[1,16,5,4]") "h = Conv(hidden, v, bias)\n"
#define ANCHORS "r = Reshape(h, to); t = Transpose(r) perm=[0,1,3,4,2]; p = Sigmoid(t)\n"
#define FIXED_ANCHORS FIXED "const to int64[5] 1 2 12 5 4\n" ANCHORS
#define SPLIT(sizes, axis)                                                                         \
    "const sizes int64[3] " sizes "; f, g, k = Split(p, sizes) axis=" axis "\n"
#define JOIN(axis) "twice = Add(f, f); y = Concat(twice, g, k) axis=" axis
#define SLICE(name, start, end)                                                                    \
    "const " name "0 int64[1] " start "; const " name "1 int64[1] " end "; " name                  \
    " = Slice(p, " name "0, " name "1, axes)\n"

/* None has the sizes that a build of ONNX Runtime gets wrong with AMX; see docs/runtimes.md. */
static const struct {
    const char *model;
    size_t floats, integers; /* of the head's Gemms */
} heads[] = {
    {FIXED_ANCHORS SPLIT("2 2 8", "4") JOIN("4"), 3, 1},
    {FIXED_ANCHORS SPLIT("2 2 8", "4") "twice = Add(f, f); y = Concat(k, g, twice) axis=-1", 3, 1},
    /* An objectness would have to be copied back. */
    {FIXED_ANCHORS SPLIT("2 2 8", "4") "c = Neg(k); y = Concat(f, g, c) axis=4", 2, 1},
    {FIXED_ANCHORS SPLIT("2 2 8", "4") "y = Concat(f, g, k, k) axis=4", 2, 1},
    {FIXED_ANCHORS SPLIT("2 9 1", "-1") JOIN("4"), 2, 1},
    {FIXED_ANCHORS SPLIT("4 4 4", "4") JOIN("4"), 2, 1},
    {FIXED_ANCHORS "const axes int64[1] -1\n" SLICE("f", "0", "2") SLICE("k", "-8", "99")
         SLICE("g", "2", "4") JOIN("4"),
     3, 1},
    {BODY("[2,16,5,3]") "p = Conv(hidden, v)\n" SPLIT("4 1 19", "1") JOIN("1"), 2, 1},
    {BODY("[n,16,height,width]") "h = Conv(hidden, v, bias); whole = Shape(h)\n"
                                 "const first int64[1] 0; const sides int64[2] 2 3\n"
                                 "const parts int64[2] 2 12; n = Gather(whole, first)\n"
                                 "hw = Gather(whole, sides); to = Concat(n, parts, hw) "
                                 "axis=0\n" ANCHORS SPLIT("2 2 8", "4") JOIN("4"),
     3, 1},
    /* The floats would take too much of the time. */
    {BODY_OF(
         "[1,16,32,32]", "[64,16,3,3]",
         "[1,1,1,1]") "const all float32[32,32,1,1] ~0.3; p = Conv(hidden, all)\n" SPLIT("4 1 27",
                                                                                         "1")
         JOIN("1"),
     0, 1},
    /* Cut along another axis, mixed before the cut, or read whole as well. */
    {FIXED_ANCHORS SPLIT("1 1 2", "3") JOIN("3"), 0, 1},
    {FIXED "p = Softmax(h) axis=1\n" SPLIT("4 1 19", "1") JOIN("1"), 0, 1},
    {FIXED_ANCHORS SPLIT("2 2 8", "4") "y = Concat(k, f, p) axis=4", 0, 1},
};

static const char *const forms[] = {"qdq", "qoperator"};

START_TEST(narrow_fields_are_float_and_the_answers_stay)
{
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        QuantOptions options = {.form = form_find(forms[i])};
        quantized(heads[_i].model, options);
        ck_assert_double_gt(decibels(), 26);
        ck_assert_uint_eq(kernel_count("Gemm"), heads[_i].floats);
        /* The layer before writes floats too. */
        ck_assert_uint_eq(kernel_count("QGemm"), heads[_i].integers + (heads[_i].floats > 0));
    }
}

static double error_of_channel(size_t channel, QuantOptions options)
{
    const Model *model = quantized(heads[0].model, options);
    const Tensor *expected = run_on_noise(model), *actual = run_on_noise(result.model);
    double squares = 0;
    for (size_t i = channel; i < expected->count; i += 12)
        squares += pow(tensor_real(actual, i) - tensor_real(expected, i), 2);
    return sqrt(squares);
}

START_TEST(a_float_field_is_more_exact_and_is_not_counted_as_integer_work)
{
    size_t channel = (const size_t[]){0, 4}[_i]; /* of the box, and the objectness */
    double rounded = error_of_channel(channel, (QuantOptions){.skipped_steps = STEP_FLOAT_ENDS});
    ck_assert_uint_eq(node_count("Split"), 1);
    ck_assert_double_lt(error_of_channel(channel, (QuantOptions){0}), 0.9 * rounded);
    ck_assert_uint_eq(node_count("Split"), 0);
    double work = 64 * 16 * 81 + 32 * 64 + 24 * 32;
    ck_assert_double_eq_tol(result.integer_share, 1 - 10 * 32 / work, 1e-9);
}

START_TEST(a_forced_activation_keeps_its_input_rounded)
{
    const char *name = "Mul";
    quantized(heads[0].model, (QuantOptions){.quantize = {&name, 1, 1}});
    /* The third undoes the factors for the Sigmoid. */
    ck_assert_uint_eq(kernel_count("QLinearConv"), 3);
    ck_assert_uint_eq(kernel_count("Gemm"), 3);
}

START_TEST(other_targets_keep_the_layer_whole)
{
    quantized(heads[0].model, for_target("qnn"));
    ck_assert_uint_eq(node_count("Split"), 1);
    ck_assert_uint_eq(node_count("Conv"), 3);
}

START_TEST(survives_allocation_faults)
{
    QuantOptions quick = {.skipped_steps = STEP_EQUALIZE | STEP_COMPENSATE,
                          .method = METHOD_MINMAX};
    /* A large map does the work here, since each fault rounds all the weights again. */
    const Model *model =
        quantized("input x float32[1,8,32,32]; const w float32[32,8,3,3] ~0.1; const v "
                  "float32[6,32,1,1] ~0.3\n"
                  "const bias float32[6] ~1; a = Conv(x, w); m = MaxPool(a) kernel_shape=[15,15] "
                  "strides=[15,15]\n"
                  "h = Conv(m, v, bias); p = Sigmoid(h); f, g = Split(p) axis=1; y = Mul(f, g)",
                  quick);
    ck_assert_uint_eq(node_count("Gemm"), 2);
    assert_quantizing_survives_faults(model, quick);
}

TEST_CASE(head_split)
{
    tcase_add_checked_fixture(tcase, NULL, tear_down);
    tcase_add_loop_test(tcase, narrow_fields_are_float_and_the_answers_stay, 0, COUNT_OF(heads));
    tcase_add_loop_test(tcase, a_float_field_is_more_exact_and_is_not_counted_as_integer_work, 0,
                        2);
    tcase_add_test(tcase, a_forced_activation_keeps_its_input_rounded);
    tcase_add_test(tcase, other_targets_keep_the_layer_whole);
    tcase_add_test(tcase, survives_allocation_faults);
}

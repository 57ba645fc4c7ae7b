/* Nodes that do nothing, and keep the runtime from a slower graph. */
#include "ir/edit.h"
#include "passes/quiet.h"
#include "passes/simplify/simplifications.h"
#include "tests/quant/run.h"
#include "tests/support/sketch.h"

static void assert_pruning_keeps_fences(void)
{
    size_t fences = node_count("Sum");
    assert_ok(pass_run_quietly(result.model, &no_ops_pass, 0, &test_error));
    ck_assert_uint_eq(node_count("Sum"), fences);
}

/* What reads a, the result of a matrix. */
static const char *const readers[] = {
    "h = Relu(a); y = Tanh(h)",
    "const low float32[] 0.5; const high float32[] 1; h = Clip(a, low, high); y = MatMul(h, w)",
    "y = MatMul(a, w); output a float32",
    "m = MatMul(a, w); y = Sub(m, a)",
    "h = Relu(a); m = MatMul(h, w); y = Sub(m, h)",
};

START_TEST(a_matrix_keeps_its_integer_kernel_whatever_reads_it)
{
    quantized(arena_printf(&test_arena,
                           "input x float32[8,64]; const w float32[64,64] ~0.12; a = %s(x, w); %s",
                           _i % 2 ? "Gemm" : "MatMul", readers[_i / 2]),
              (QuantOptions){.skipped_steps = STEP_EQUALIZE});
    ck_assert_uint_eq(kernel_count("Gemm") + kernel_count("FusedGemm") + kernel_count("MatMul"), 0);
    ck_assert_double_eq(result.integer_share, 1);
    ck_assert_double_gt(decibels(), 22);
    assert_pruning_keeps_fences();
}

START_TEST(float_layers_share_the_conversion_of_their_input)
{
    const char *name = "ConvTranspose";
    quantized("input x float32[1,16,8,8]; const w float32[16,16,1,1] ~0.25; a = Conv(x, w)\n"
              "b = ConvTranspose(a, w); c = ConvTranspose(a, w) dilations=[2,2]; y = Sub(b, c)",
              (QuantOptions){.skipped_steps = STEP_FLOAT_ENDS, .keep_float = {&name, 1, 1}});
    ck_assert_uint_eq(node_count("Sum"), 1);
    ck_assert_uint_eq(kernel_count("DequantizeLinear"), 1);
}

static const char *const movers[] = {"Reshape(a, map)", "Transpose(a) perm=[0,1,3,2]",
                                     "MaxPool(a) kernel_shape=[2,2]"};

START_TEST(a_kept_layer_stays_float_behind_a_mover)
{
    Model *model =
        sketch("input x float32[1,16,8,8]; const w float32[16,16,1,1] ~0.25\n"
               "const map int64[4] 1 16 4 16; const v float32[16,16,3,3] ~0.1\n"
               "a = Conv(x, w); m = %s; b = Conv(m, v); y = Conv(b, w); output y float32",
               movers[_i]);
    const char *name = "kept";
    node_rename(value_named(model, "b")->producer, name);
    assert_ok(try_quantizing(model, (QuantOptions){.skipped_steps = STEP_FLOAT_ENDS | STEP_EQUALIZE,
                                                   .keep_float = {&name, 1, 1}}));
    ck_assert_uint_eq(kernel_count("QLinearConv"), 2);
    assert_pruning_keeps_fences();
}

/* As PyTorch spells it. The channels differ enough to be equalized, where that is allowed. */
START_TEST(a_gelu_between_integer_layers_is_one_kernel)
{
    quantized("input x float32[1,4,8,8]; const w float32[2,4,1,1] -9 -9 9 9 0.05 0.05 -0.05 0.05\n"
              "const v float32[1,2,1,1] 0.002 9; const u float32[512,4,3,3] ~0.1\n"
              "const root float32[] 1.4142135; const k1 float32[] 1; const half float32[] 0.5\n"
              "a = Conv(x, w); d = Div(a, root); r = Erf(d); p = Add(r, k1); m = Mul(a, p)\n"
              "b = Mul(m, half); y = Conv(b, v); large = Conv(x, u); output large",
              (QuantOptions){.skipped_steps = STEP_FLOAT_ENDS | (_i ? STEP_EQUALIZE : 0)});
    ck_assert_uint_eq(result.equalized_layers > 0, !_i);
    ck_assert_uint_eq(kernel_count("Gelu"), 1);
    ck_assert_uint_eq(kernel_count("Erf"), 0);
    assert_pruning_keeps_fences();
}

/* MobileViT cuts its maps into patches so. */
static const struct {
    const char *shape, *neighbours;
} patches[] = {
    {"256 2 4 2", "DequantizeLinear Sum Transpose Sum Reshape"},
    {"256 2 2 4", "DequantizeLinear Sum Transpose Sum Reshape"},
    {"64 2 4 8", "DequantizeLinear Transpose QuantizeLinear"},
    {"1 256 8 2", "DequantizeLinear Transpose QuantizeLinear"},
};

START_TEST(short_runs_are_transposed_as_floats)
{
    quantized(arena_printf(&test_arena,
                           "input x float32[1,64,8,8]; const w float32[64,64,3,3] ~0.04\n"
                           "const cut int64[4] %s; const map int64[4] 1 64 8 8\n"
                           "a = Conv(x, w) pads=[1,1,1,1]; r = Reshape(a, cut)\n"
                           "t = Transpose(r) perm=[0,2,1,3]; b = Reshape(t, map); y = Conv(b, w)",
                           patches[_i].shape),
              (QuantOptions){0});
    assert_contains(operators_of(result.model), patches[_i].neighbours);
    ck_assert_double_gt(decibels(), 25);
    assert_pruning_keeps_fences();
}

TEST_CASE(fences)
{
    tcase_add_checked_fixture(tcase, NULL, tear_down);
    tcase_add_loop_test(tcase, a_matrix_keeps_its_integer_kernel_whatever_reads_it, 0,
                        2 * COUNT_OF(readers));
    tcase_add_test(tcase, float_layers_share_the_conversion_of_their_input);
    tcase_add_loop_test(tcase, a_kept_layer_stays_float_behind_a_mover, 0, COUNT_OF(movers));
    tcase_add_loop_test(tcase, a_gelu_between_integer_layers_is_one_kernel, 0, 2);
    tcase_add_loop_test(tcase, short_runs_are_transposed_as_floats, 0, COUNT_OF(patches));
}

/* Each model is quantized with and without the rewrites, and must give the same outputs. */
#include "ir/query.h"
#include "tests/quant/run.h"

#define MAP(sizes) "input x float32" sizes "; const w float32[4,4,1,1] ~0.4; a = Conv(x, w)\n"
#define FIXED MAP("[1,4,6,5]")
#define ZOOM(factors, settings)                                                                    \
    "const zoom float32[4] " factors "; b = Resize(a, _, zoom) " settings "; y = Conv(b, w)"
#define TO_SIZES(sizes) "const to int64[4] " sizes "; b = Resize(a, _, _, to); y = Conv(b, w)"
#define TORCH "coordinate_transformation_mode=\"asymmetric\" nearest_mode=\"floor\""

/* The first layer is large, so that the last may write floats. */
#define HEAD(sizes)                                                                                \
    "input x float32" sizes "; const w float32[32,8,3,3] ~0.2; const v float32[6,32,1,1] ~0.2\n"   \
    "const bias float32[6] ~1; a = Conv(x, w) pads=[1,1,1,1]\n"
#define ANCHORS(shape)                                                                             \
    "h = Conv(a, v, bias); " shape "; r = Reshape(h, to); y = Transpose(r) perm=[0,1,3,4,2]"
#define TOKENS(sizes)                                                                              \
    "input x float32" sizes "; const w float32[8,8] ~0.4; const b float32[8] ~1; a = MatMul(x, "   \
    "w)\n"
/* A Tanh has no integer kernel, so what follows it is float. */
#define WIDE_MAP                                                                                   \
    "input x float32[1,8,6,5]; const w float32[8,8,1,1] ~0.4; const k float32 1.5\n"               \
    "const each float32[8,1,1] ~1; c = Conv(x, w); a = Tanh(c)\n"
#define STEM(sizes, activation)                                                                    \
    "input x float32" sizes "; const w float32[32,3,1,1] ~0.5; const v float32[64,32,3,3] ~0.06\n" \
    "const u float32[4,64,1,1] ~0.1; a = Conv(x, w); r = " activation "(a)\n"                      \
    "b = Conv(r, v); y = Conv(b, u)"
/* The first Conv has too few channels for an integer kernel. */
#define FRAME(length)                                                                              \
    "input x float32[1,1," length "]; const w float32[130,1,64] ~0.2\n"                            \
    "const wide float32[130,130,9] ~0.05; const b float32[130] ~1\n"

static const struct {
    const char *model, *kernel;
    size_t count;
} cases[] = {
    {FIXED ZOOM("1 1 2 2", TORCH), "Tile", 1},
    {FIXED ZOOM("1 1 3 1", TORCH), "Tile", 1},
    {FIXED ZOOM("1 1 2 3", ""), "Tile", 1},
    {FIXED ZOOM("1 1 4 3", "nearest_mode=\"round_prefer_ceil\""), "Tile", 1},
    {MAP("[n,4,height,width]") ZOOM("1 1 2 2", TORCH), "Tile", 1},
    {FIXED TO_SIZES("1 4 12 15"), "Tile", 1},
    {FIXED TO_SIZES("1 4 12 12"), "Tile", 0},
    {FIXED ZOOM("1 1 2.1 2", TORCH), "Tile", 0},
    {FIXED ZOOM("1 1 2 2", "nearest_mode=\"floor\""), "Tile", 0},
    {FIXED ZOOM("1 1 3 3", "coordinate_transformation_mode=\"asymmetric\""), "Tile", 0},
    {FIXED ZOOM("1 1 3 3", "coordinate_transformation_mode=\"align_corners\""), "Tile", 0},

    {MAP("[1,4,16,16]") "y = Softmax(a) axis=1", "Softmax", 0},
    {"opset 18;" MAP("[1,4,16,16]") "y = Softmax(a) axis=-3", "Softmax", 0},
    {MAP("[1,4,16,16]") "y = Softmax(a)", "Softmax", 1},
    {MAP("[1,4,16,16]") "t = Transpose(a) perm=[0,2,3,1]; y = Softmax(t)", "Softmax", 0},
    {FIXED "y = Softmax(a) axis=1", "Softmax", 1},

    {HEAD("[2,8,5,4]") "y = Conv(a, v, bias)", "QGemm", 1},
    {HEAD("[n,8,height,width]") "y = Conv(a, v)", "QGemm", 1},
    {HEAD("[2,8,5,4]") "y = Conv(a, v) strides=[2,1]", "QGemm", 0},
    {HEAD("[2,8,5,4]") "y = Conv(a, v) pads=[0,1,0,0]", "QGemm", 0},
    {HEAD("[2,8,5,4]") ANCHORS("const to int64[5] 2 2 3 5 4"), "Transpose", 2},
    {HEAD("[2,8,5,4]") ANCHORS("const to int64[5] 2 2 3 4 5"), "Transpose", 3},
    {HEAD("[1,8,height,width]") ANCHORS("s = Shape(h) start=2; const first int64[3] 1 2 3\n"
                                        "to = Concat(first, s) axis=0"),
     "Transpose", 2},

    {MAP("[1,4,16,2]") "const k float32[4,1,2] ~1; s = Sigmoid(a); y = Mul(k, s)", "Mul", 1},

    {WIDE_MAP "m = Mul(k, a); s = Add(m, k); y = Conv(s, w)", "BatchNormalization", 1},
    {WIDE_MAP "m = Sub(a, each); d = Div(m, k); s = Mul(d, each); y = Conv(s, w)",
     "BatchNormalization", 1},
    {WIDE_MAP "m = Add(a, k); d = Div(m, k); r = Relu(d); f = Floor(r); y = Conv(f, w)",
     "BatchNormalization", 0},
    {WIDE_MAP "const big float32 9000; m = Mul(a, big); s = Add(m, k); l = Mul(s, big)\n"
              "t = Tanh(l); y = Conv(t, w)",
     "BatchNormalization", 0},
    {WIDE_MAP "m = Div(k, a); s = Add(m, k); t = Tanh(s); y = Conv(t, w)", "BatchNormalization", 0},
    {WIDE_MAP "m = Add(a, k); s = Mul(m, k); t = Max(s, m); y = Conv(t, w)", "BatchNormalization",
     0},
    {WIDE_MAP "const row float32[5] ~1; m = Add(a, row); s = Mul(m, k); t = Tanh(s)\n"
              "y = Conv(t, w)",
     "BatchNormalization", 0},

    /* The last layer's Gemm has a Flatten too. */
    {STEM("[2,3,32,24]", "Relu"), "Flatten", 2},
    {STEM("[n,3,32,40]", "HardSigmoid"), "Flatten", 2},
    {STEM("[1,3,16,16]", "Relu"), "Flatten", 1},
    {STEM("[2,3,32,24]", "Softsign"), "Flatten", 1},

    {FRAME("160") "a = Conv(x, w, b) strides=[32]; y = Conv(a, wide) pads=[4,4]", "Squeeze", 1},
    {FRAME("160") "a = Conv(x, w) strides=[16] dilations=[2] pads=[9,30] kernel_shape=[64]\n"
                  "y = Conv(a, wide) pads=[4,4]",
     "Squeeze", 1},
    {FRAME("160") "a = Conv(x, w) strides=[32] auto_pad=\"SAME_LOWER\"\n"
                  "y = Conv(a, wide) pads=[4,4]",
     "Squeeze", 1},
    {FRAME("1600") "a = Conv(x, w) strides=[32]; y = Conv(a, wide) pads=[4,4]", "Squeeze", 0},

    {TOKENS("[1,5,8]") "y = Add(b, a)", "MatMulIntegerToFloat", 1},
    {TOKENS("[5,8]") "y = Add(a, x)", "MatMulIntegerToFloat", 1},
    {TOKENS("[n,t,8]") "y = Add(a, b)", "Sum", 0},
};

START_TEST(the_outputs_stay_the_same)
{
    quantized(cases[_i].model, (QuantOptions){.skipped_steps = STEP_FIT_KERNELS});
    RunSetup setup = {.runtime = runtime, .samples = all_samples(dataset)};
    Reference *plain;
    assert_ok(reference_record(&plain, &setup, result.model, &test_error));

    quantized(cases[_i].model, (QuantOptions){0});
    setup = (RunSetup){.runtime = runtime, .samples = all_samples(dataset)};
    Fidelity fidelity;
    assert_ok(fidelity_measure(&fidelity, &test_arena, &setup, plain, result.model, &test_error));
    reference_free(plain);
    ck_assert_double_gt(fidelity.value, 1 - 1e-5);
    ck_assert_uint_eq(kernel_count(cases[_i].kernel), cases[_i].count);
}

static const struct {
    const char *model, *op_type;
    int64_t input[4], output[4];
} empty_batches[] = {
    {MAP("[n,4,height,5]") ZOOM("1 1 2 3", TORCH), "Tile", {0, 4, 6, 5}, {0, 4, 12, 15}},
    {HEAD("[n,8,height,5]") "y = Conv(a, v, bias)", "Gemm", {0, 8, 7, 5}, {0, 6, 7, 5}},
    {STEM("[n,3,32,40]", "Relu"), "Gemm", {0, 3, 32, 40}, {0, 4, 30, 38}},
};

START_TEST(an_empty_batch_keeps_its_shape)
{
    quantized(empty_batches[_i].model, (QuantOptions){0});
    ck_assert_uint_eq(node_count(empty_batches[_i].op_type), 1);
    const Tensor *empty = tensor_new(&test_arena, ELEMENT_FLOAT, 4, empty_batches[_i].input);
    Session *session;
    Results results;
    assert_ok(session_open(&session, runtime, result.model, NULL, &test_error));
    assert_ok(session_run(&results, session, &(TensorList){&(NamedTensor){"x", empty}, 1, 1},
                          &test_error));
    const Tensor *expected = tensor_new(&test_arena, ELEMENT_FLOAT, 4, empty_batches[_i].output);
    ck_assert(tensor_same_shape(results.outputs.items[0].tensor, expected));
    results_free(&results);
    session_free(session);
}

START_TEST(a_tiled_map_of_free_size_declares_its_rank)
{
    quantized(MAP("[n,4,height,width]") ZOOM("1 1 2 2", TORCH), (QuantOptions){0});
    size_t declared = 0;
    FOR_EACH_NODE(node, result.model->graph) {
        const Type *type = node_is(node, "Reshape") ? node->outputs[0]->declared : NULL;
        declared += type && type->element == ELEMENT_UINT8 && type->has_shape && type->rank == 4;
    }
    ck_assert_uint_eq(declared, 1);
}

START_TEST(only_a_short_constant_is_lengthened)
{
    quantized(MAP("[1,4,16,2]") "const k float32[2] ~1; s = Sigmoid(a); y = Mul(s, k)",
              (QuantOptions){0});
    ck_assert_uint_eq(node_count("Expand"), 1);
    ck_assert_uint_eq(kernel_count("Expand"), 0);
    quantized(MAP("[1,4,16,2]") "const k float32[16,2] ~1; s = Sigmoid(a); y = Mul(s, k)",
              (QuantOptions){0});
    ck_assert_uint_eq(node_count("Expand"), 0);
}

/* A last Conv with several taps has no integer kernel, so only its weights are rounded. */
START_TEST(a_lifted_conv_gets_whole_steps_of_channels)
{
    const char *model = "input x float32[1,130,1]; const w float32[4,130,75] ~0.1\n"
                        "t = Tanh(x); y = Conv(t, w) pads=[37,37]";
    quantized(model, (QuantOptions){.skipped_steps = STEP_FIT_KERNELS});
    const Tensor *plain = run_on_noise(result.model);
    quantized(model, (QuantOptions){0});
    ck_assert_uint_eq(node_count("Pad"), 2);
    ck_assert_uint_eq(kernel_count("Pad"), 1);
    assert_near(plain, run_on_noise(result.model), 1e-5);
}

#define SILU(channels)                                                                             \
    "input x float32[1,16,8,8]; const w0 float32[" channels ",16,1,1] ~0.3\n"                      \
    "const r0 float32[" channels ",1,1,1] ~1; r = Mul(r0, r0); w = Mul(w0, r)\n"                   \
    "const v float32[512," channels ",3,3] ~0.1; const u float32[4,512,1,1] ~0.1\n"                \
    "a = Conv(x, w); g = Sigmoid(a); s = Mul(a, g); b = Conv(s, v); y = Conv(b, u)"

static const struct {
    const char *model;
    size_t convs, muls;
} gates[] = {{SILU("16"), 3, 1}, {SILU("24"), 2, 2}};

START_TEST(a_conv_undoes_the_factors_of_a_gate_where_it_is_faster)
{
    const char *model = gates[_i].model;
    quantized(model, (QuantOptions){.skipped_steps = STEP_CHOOSE_FORMS | STEP_FIT_KERNELS});
    ck_assert_uint_eq(kernel_count("QLinearMul"), 2);
    const Tensor *by_mul = run_on_noise(result.model);

    quantized(model, (QuantOptions){.skipped_steps = STEP_CHOOSE_FORMS});
    ck_assert_uint_eq(kernel_count("QLinearConv"), gates[_i].convs);
    ck_assert_uint_eq(kernel_count("QLinearMul"), gates[_i].muls);
    assert_near(by_mul, run_on_noise(result.model), 1e-3);
}

START_TEST(other_runtimes_and_kept_nodes_are_left_alone)
{
    const char *model = MAP("[1,4,16,16]") "y = Softmax(a) axis=1", *name = "Softmax";
    quantized(model, for_target("openvino"));
    ck_assert_uint_eq(node_count("Softmax"), 1);
    quantized(model, (QuantOptions){.keep_float = {&name, 1, 1}});
    ck_assert_uint_eq(node_count("Softmax"), 1);
}

START_TEST(survives_allocation_faults)
{
    const Model *model = quantized(
        HEAD(
            "[1,8,8,8]") "const zoom float32[4] 1 1 2 2; b = Resize(a, _, zoom)\n"
                         "h = Conv(b, v, bias); const to int64[5] 1 2 3 16 16; r = Reshape(h, to)\n"
                         "y = Softmax(r) axis=2",
        (QuantOptions){0});
    ck_assert_uint_eq(node_count("Tile") + node_count("Gemm") + node_count("Exp"), 3);
    assert_quantizing_survives_faults(model, (QuantOptions){0});
}

TEST_CASE(kernels)
{
    tcase_add_checked_fixture(tcase, NULL, tear_down);
    tcase_add_loop_test(tcase, the_outputs_stay_the_same, 0, COUNT_OF(cases));
    tcase_add_loop_test(tcase, an_empty_batch_keeps_its_shape, 0, COUNT_OF(empty_batches));
    tcase_add_test(tcase, a_tiled_map_of_free_size_declares_its_rank);
    tcase_add_test(tcase, only_a_short_constant_is_lengthened);
    tcase_add_test(tcase, a_lifted_conv_gets_whole_steps_of_channels);
    tcase_add_loop_test(tcase, a_conv_undoes_the_factors_of_a_gate_where_it_is_faster, 0,
                        COUNT_OF(gates));
    tcase_add_test(tcase, other_runtimes_and_kept_nodes_are_left_alone);
    tcase_add_test(tcase, survives_allocation_faults);
}

/* Each form is run on ONNX Runtime beside the model that it was made from. */
#include "quant/forms/form.h"

#include <math.h>

#include "analysis/flow/quantized.h"
#include "ir/check.h"
#include "ir/query.h"
#include "quant/forms/dynamic.h"
#include "quant/forms/qoperator.h"
#include "target/saturation.h"
#include "tests/quant/run.h"
#include "tests/support/faults.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

#define ENCODINGS                                                                                  \
    "const s float32[] 0.03; const z uint8[] 128; const t float32[] 0.02; const zero uint8[] 0\n"  \
    "xq = QuantizeLinear(x, s, z); d = DequantizeLinear(xq, s, z)\n"
#define IMAGE "input x float32[1,2,4,4]\n" ENCODINGS
#define MATRIX "input x float32[16,2]\n" ENCODINGS
#define CHANNELS(shape, axis)                                                                      \
    "const wi int8" shape " 30 -50 70 11; const ws float32[2] 0.01 0.02; const wz int8[2] 0\n"     \
    "w = DequantizeLinear(wi, ws, wz) axis=" axis "\n"                                             \
    "const bi int32[2] 900 -500; const bs float32[2] 0.0003 0.0006\n"                              \
    "b = DequantizeLinear(bi, bs) axis=0\n"
#define ROUNDED(scale, zero_point)                                                                 \
    "; q = QuantizeLinear(r, " scale ", " zero_point ")\n"                                         \
    "y = DequantizeLinear(q, " scale ", " zero_point "); output y float32"
#define BETWEEN(operators) "QuantizeLinear " operators " DequantizeLinear"

static const struct {
    const char *model, *lowered;
} lowerings[] = {
    {IMAGE CHANNELS("[2,2,1,1]", "0") "r = Conv(d, w, b) strides=[2,2]" ROUNDED("t", "z"),
     BETWEEN("QLinearConv")},
    {IMAGE CHANNELS("[2,2,1,1]", "0") "c = Conv(d, w, b); r = Relu(c)" ROUNDED("t", "zero"),
     BETWEEN("QLinearConv")},
    {MATRIX CHANNELS("[2,2]", "0") "r = Gemm(d, w, b) transB=1 beta=1.0" ROUNDED("t", "z"),
     BETWEEN("QGemm")},
    {MATRIX CHANNELS("[2,2]", "1") "r = Gemm(d, w)" ROUNDED("t", "z"), BETWEEN("QGemm")},
    {MATRIX CHANNELS("[2,2]", "1") "r = MatMul(d, w)" ROUNDED("t", "z"), BETWEEN("QLinearMatMul")},
    {IMAGE "r = Add(d, d)" ROUNDED("t", "z"), BETWEEN("QLinearAdd")},
    {IMAGE "r = Mul(d, d)" ROUNDED("t", "z"), BETWEEN("QLinearMul")},
    {IMAGE "r = Sigmoid(d)" ROUNDED("t", "zero"), BETWEEN("QLinearSigmoid")},
    {IMAGE "r = LeakyRelu(d) alpha=0.3" ROUNDED("t", "z"), BETWEEN("QLinearLeakyRelu")},
    {IMAGE "r = AveragePool(d) kernel_shape=[2,2]" ROUNDED("t", "z"),
     BETWEEN("QLinearAveragePool")},
    {IMAGE "r = GlobalAveragePool(d)" ROUNDED("t", "z"), BETWEEN("QLinearGlobalAveragePool")},
    {IMAGE "r = Concat(d, d, d) axis=1" ROUNDED("t", "z"), BETWEEN("QLinearConcat")},
    {IMAGE "r = Concat(d, d) axis=1" ROUNDED("s", "z"), BETWEEN("Concat")},
    {IMAGE "r = MaxPool(d) kernel_shape=[2,2]" ROUNDED("s", "z"), BETWEEN("MaxPool")},
    /* A change of scale, a Relu that still acts, and an operator without a kernel. */
    {IMAGE "r = Transpose(d)" ROUNDED("t", "z"),
     BETWEEN("DequantizeLinear Transpose QuantizeLinear")},
    {IMAGE "a = Add(d, d); r = Relu(a)" ROUNDED("t", "z"),
     BETWEEN("DequantizeLinear Add Relu QuantizeLinear")},
    {IMAGE "r = Tanh(d)" ROUNDED("t", "z"), BETWEEN("DequantizeLinear Tanh QuantizeLinear")},
};

static const char *const float_models[] = {
    "input x float32[1,4,6,6]; const w float32[6,2,3,3] ~0.3; const b float32[6] ~1\n"
    "y = Conv(x, w, b) group=2 pads=[1,1,1,1]; output y float32",
    "input x float32[2,5,8]; const w float32[8,6] ~0.3; y = MatMul(x, w); output y float32",
    "input x float32[2,5,8]; const w float32[2,8,6] ~0.3; y = MatMul(x, w); output y float32",
    "input x float32[8,5]; const w float32[6,8] ~0.3; const b float32[6] ~1\n"
    "y = Gemm(x, w, b) transA=1 transB=1 alpha=0.25 beta=2.0; output y float32",
    "input x float32[5,8]; const w float32[8,8] ~0.3; a = MatMul(x, w); b = Gemm(x, w)\n"
    "y = Add(a, b); output y float32",
};

START_TEST(a_group_becomes_its_kernel)
{
    Model *model = sketch("%s", lowerings[_i].model);
    const Tensor *expected = run_on_noise(model);
    assert_ok(lower_to_qoperator(model, &test_error));
    assert_ok(model_check(model, &test_error));
    ck_assert_str_eq(operators_of(model), lowerings[_i].lowered);
    assert_near(expected, run_on_noise(model), 0.021);
}
END_TEST

START_TEST(a_model_without_a_kernel_is_refused)
{
    Model *model = sketch(
        "input x float32[1,4,4,4]; const w float32[4,4,2,2] ~1; y = ConvTranspose(x, w); output y");
    assert_fails(try_quantizing(model, (QuantOptions){.form = &qoperator_form}),
                 "ConvTranspose has no integer operator");
}
END_TEST

static Status quantize_dynamically(const Model *model, QuantOptions options, Error *error)
{
    quant_result_free(&result);
    options.form = &dynamic_form;
    return quantize(&result, model, &options, &(QuantSources){.workers.threads = 1}, error);
}

START_TEST(dynamic_activations_keep_the_outputs)
{
    Model *model = sketch("%s", float_models[_i / 2]);
    assert_ok(quantize_dynamically(model, (QuantOptions){.per_tensor = _i % 2}, &test_error));
    assert_ok(model_check(result.model, &test_error));
    assert_contains(operators_of(result.model), "Integer Cast Mul Mul");
    ck_assert_uint_eq(node_count("DynamicQuantizeLinear"), 1);
    ck_assert_ptr_null(graph_find_value(result.model->graph, "w"));
    assert_near(run_on_noise(model), run_on_noise(result.model), 0.08);
}
END_TEST

START_TEST(dynamic_weights_saturate_only_where_that_is_safe)
{
    Model *model =
        sketch("input x float32[1,4]; const w float32[4,2] 0.9; y = MatMul(x, w); output y");
    assert_ok(quantize_dynamically(model, for_target(_i ? "vnni" : "cpu"), &test_error));
    const Node *product = result.model->graph->first->next;
    WeightLayout layout;
    ck_assert(weight_layout(&layout, product, node_integer_weight(product)));
    ck_assert_uint_eq(weight_saturation(&layout, node_integer_weight(product)).saturating,
                      _i ? 4 : 0);
}
END_TEST

START_TEST(dynamic_activations_are_refused_with_the_reason)
{
    Model *model = sketch("input x float32[2]; y = Neg(x); output y");
    assert_fails(quantize_dynamically(model, (QuantOptions){0}, &test_error), "has no Conv");
    model = sketch("input x float32[1,1]; const w float32[1,1] inf; y = MatMul(x, w); output y");
    assert_fails(quantize_dynamically(model, (QuantOptions){0}, &test_error), "NaN or infinite");
    assert_fails(quantize_dynamically(model, for_target("qnn"), &test_error), "the qnn target");
}
END_TEST

START_TEST(every_form_keeps_the_outputs_in_fewer_bytes)
{
    quantized(
        "input x float32[1,32,8,8]; const u float32[64,32,3,3] ~0.06; const b float32[64] ~0.1\n"
        "const v float32[32,64,3,3] ~0.04; c = Conv(x, u, b); r = Relu(c); y = Conv(r, v)",
        (QuantOptions){.form = form_at((size_t)_i)});
    ck_assert_str_eq(form_find(result.options.form->name)->name, result.options.form->name);
    ck_assert_int_eq(result.calibration_samples > 0,
                     result.options.form->needs_statistics || result.options.form->uses_statistics);
    ck_assert_double_lt((double)result.quantized_bytes, 0.55 * (double)result.float_bytes);
    ck_assert_double_gt(decibels(), 28);
}
END_TEST

static Status take_form(Text *outcome, void *user, Error *error)
{
    Model *model;
    TRY(model_clone(&model, user, error));
    Status status = node_is_quantize(model->graph->first)
                        ? lower_to_qoperator(model, error)
                        : quantize_dynamically(model, (QuantOptions){0}, error);
    text_printf(outcome, "%zu", (result.model ? result.model : model)->graph->node_count);
    quant_result_free(&result);
    model_free(model);
    return status == STATUS_OK ? text_status(outcome, error) : status;
}

START_TEST(forms_survive_allocation_faults)
{
    assert_survives_allocation_faults(take_form, sketch("%s", lowerings[0].model));
    assert_survives_allocation_faults(take_form, sketch("%s", float_models[0]));
}
END_TEST

TEST_CASE(forms)
{
    int form_count = 0;
    while (form_at((size_t)form_count))
        form_count++;
    tcase_add_checked_fixture(tcase, NULL, tear_down);
    tcase_add_loop_test(tcase, every_form_keeps_the_outputs_in_fewer_bytes, 0, form_count);
    tcase_add_loop_test(tcase, a_group_becomes_its_kernel, 0, COUNT_OF(lowerings));
    tcase_add_test(tcase, a_model_without_a_kernel_is_refused);
    tcase_add_loop_test(tcase, dynamic_activations_keep_the_outputs, 0, 2 * COUNT_OF(float_models));
    tcase_add_loop_test(tcase, dynamic_weights_saturate_only_where_that_is_safe, 0, 2);
    tcase_add_test(tcase, dynamic_activations_are_refused_with_the_reason);
    tcase_add_test(tcase, forms_survive_allocation_faults);
}

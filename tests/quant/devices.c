/* Half precision, and the forms for accelerators that have no floats. */
#include "ir/check.h"
#include "ir/query.h"
#include "quant/forms/float16.h"
#include "tests/quant/run.h"
#include "tests/support/faults.h"
#include "tests/support/sketch.h"

#define LAYERS                                                                                     \
    "input x float32[1,4,8,8]; const v float32[4,4,3,3] ~0.2; const w float32[4,4,1,1] ~0.4;"      \
    "a = Conv(x, v) pads=[1,1,1,1]; %s; y = Conv(m, w)"

static const char *between_layers(const char *statements)
{
    return arena_printf(&test_arena, LAYERS, statements);
}

static const char *float_reason_of(const char *node)
{
    for (size_t i = 0; i < result.float_nodes.count; i++)
        if (same_string(result.float_nodes.items[i].node, node))
            return float_reason_name(result.float_nodes.items[i].reason);
    return "none";
}

static Status quantize_blind(Text *outcome, void *user, Error *error)
{
    quant_result_free(&result);
    TRY(quantize(&result, user, &(QuantOptions){.form = &float16_form}, &(QuantSources){0}, error));
    text_printf(outcome, "%zu", result.model->graph->node_count);
    return STATUS_OK;
}

static const char *blind_reason(const char *statements, const char *node)
{
    Text outcome = {0};
    assert_ok(
        quantize_blind(&outcome, sketch("%s; output y", between_layers(statements)), &test_error));
    text_free(&outcome);
    return float_reason_of(node);
}

START_TEST(half_precision_has_casts_only_at_its_ends)
{
    quantized(between_layers("const s float32[4] 1 1 2 2; r = Relu(a); m = Resize(r, _, s)"),
              (QuantOptions){.form = &float16_form});
    assert_ok(model_check(result.model, &test_error));
    ck_assert_str_eq(operators_of(result.model), "Cast Conv Relu Resize Conv Cast");
    ck_assert_int_eq(value_named(result.model, "v")->initializer->type, ELEMENT_FLOAT16);
    ck_assert_int_eq(value_named(result.model, "s")->initializer->type, ELEMENT_FLOAT);
    ck_assert_double_gt(decibels(), 55);
}

START_TEST(half_precision_cancels_the_shift_of_its_rounding)
{
    const char *model = "input x float32[1,64,8,8]; const w float32[64,64,1,1] ~0.2;"
                        "const b float32[64] ~1; s = Sigmoid(x); y = Conv(s, w, b)";
    Model *original = sketch("%s; output y", model);
    const Tensor *exact = run_on_noise(original);
    double shifts[2] = {0};
    for (size_t corrects = 0; corrects < 2; corrects++) {
        quantized(model, (QuantOptions){.form = &float16_form,
                                        .skipped_steps = corrects ? 0 : STEP_CORRECT_BIAS});
        const Tensor *rounded = run_on_noise(result.model);
        for (size_t first = 0; first < exact->count; first += 64) {
            double sum = 0;
            for (size_t i = first; i < first + 64; i++)
                sum += tensor_real(rounded, i) - tensor_real(exact, i);
            shifts[corrects] += sum * sum;
        }
    }
    ck_assert_double_lt(shifts[1], shifts[0] / 10);
}

static const struct {
    const char *statements, *reason;
} hazards[] = {
    {"const k float32[] 3000; r = Relu(a); b = Mul(r, k); n: c = Mul(b, b); m = Sqrt(c)", "range"},
    {"const k float32[] 0.000001; r = Relu(a); n: b = Mul(r, k); m = Sqrt(b)", "range"},
    {"const k float32[] 500; r = Relu(a); n: b = Mul(r, k); m = Sin(b)", "precision"},
    {"const k float32[] 900; r = Tanh(a); n: b = Add(r, k); c = Abs(b); m = Sub(c, k)",
     "precision"},
    {"n: r = Relu(a); m = Floor(r)", "precision"},
    {"n: r = Sigmoid(a); m = Log(r)", "log"},
    {"n: m = LpNormalization(a) axis=1", "range"},
    {"r = Tanh(a); n: m = Exp(r)", "none"},
    {"n: m = Softmax(a) axis=1", "none"},
};

START_TEST(what_half_precision_would_ruin_stays_float32)
{
    quantized(between_layers(hazards[_i].statements), (QuantOptions){.form = &float16_form});
    ck_assert_str_eq(float_reason_of("n"), hazards[_i].reason);
    ck_assert_double_gt(decibels(), 40);
}

START_TEST(without_data_only_what_is_proved_bounded_may_magnify)
{
    ck_assert_str_eq(blind_reason("n: m = Mul(a, a)", "n"), "unbounded");
    ck_assert_str_eq(blind_reason("r = Sigmoid(a); n: m = Mul(r, r)", "n"), "none");
    ck_assert_str_eq(blind_reason("const k float32[] 1000000; r = Relu(a); n: m = Mul(r, k)", "n"),
                     "range");
}

START_TEST(half_precision_enters_branches)
{
    quantized("input x float32[1,4]; input c bool[]; const w float32[4,4] ~0.4; a = MatMul(x, w);"
              "y = If(c) then_branch={ t = MatMul(a, w); output t }"
              "          else_branch={ e = Neg(a); output e }",
              (QuantOptions){.form = &float16_form});
    assert_ok(model_check(result.model, &test_error));
    ck_assert_uint_eq(result.integer_layers, 2);
    ck_assert_double_gt(decibels(), 50);
}

START_TEST(half_precision_survives_allocation_faults)
{
    assert_survives_allocation_faults(quantize_blind,
                                      sketch("%s; output y", between_layers("m = Relu(a)")));
}

static void assert_all_between_conversions(const Model *model)
{
    FOR_EACH_NODE(node, model->graph)
        ck_assert_msg(node_is_conversion(node) || (node_is_dequantize(node->inputs[0]->producer) &&
                                                   node_is_quantize(node->outputs[0]->uses->node)),
                      "%s is float", node->op_type);
}

START_TEST(integer_only_leaves_no_float)
{
    quantized(between_layers("s = Softmax(a) axis=1; g = Sigmoid(a); p = Mul(a, g); m = Add(p, s)"),
              (QuantOptions){.integer_only = true});
    assert_all_between_conversions(result.model);
    ck_assert_double_gt(decibels(), 25);
}

START_TEST(integer_only_takes_pixels_without_a_cast)
{
    quantized("input x uint8[1,4,8,8]; const k float32[] 0.004; const w float32[4,4,1,1] ~0.4;"
              "c = Cast(x) to=1; m = Mul(c, k); y = Conv(m, w)",
              (QuantOptions){.integer_io = true});
    assert_all_between_conversions(result.model);
    ck_assert_double_gt(decibels(), 25);
}

START_TEST(integer_only_refuses_layers_in_a_branch)
{
    Model *model =
        sketch("input x float32[1,4]; input c bool[]; const w float32[4,4] ~0.4;"
               "a = MatMul(x, w); n: y = If(c) then_branch={ t = MatMul(a, w); output t }"
               "else_branch={ e = Neg(a); output e }; output y");
    assert_fails(try_quantizing(model, (QuantOptions){.integer_only = true}),
                 "If 'n' holds layers");
}

START_TEST(integer_ports_are_recorded_and_can_be_put_back)
{
    quantized(between_layers("m = Relu(a)"), (QuantOptions){.integer_io = true});
    const Graph *graph = result.model->graph;
    assert_ok(model_check(result.model, &test_error));
    ck_assert_uint_eq(result.ports.count, 2);
    ck_assert_int_eq(graph->inputs.items[0].type->element, ELEMENT_UINT8);
    ck_assert_int_eq(graph->outputs.items[0].type->element, ELEMENT_UINT8);
    ck_assert(node_is_quantize(node_making(result.model, "y")));

    assert_ok(model_restore_floats(result.model, &test_error));
    assert_ok(model_check(result.model, &test_error));
    Grid grid;
    ck_assert(encoding_grid(&grid, operand_encoding(node_making(result.model, "y"), 0)));
    ck_assert_double_eq(grid.step, result.ports.items[1].grid.step);
    ck_assert_int_eq(grid.zero_point, result.ports.items[1].grid.zero_point);
    assert_all_between_conversions(result.model);
}

START_TEST(qnn_gets_no_float_conv_of_one_tap)
{
    QuantOptions options = for_target("qnn");
    options.keep_float = (StringList){(const char *[]){"n"}, 1, 1};
    quantized(between_layers("const u float32[4,4,1,1] ~0.4; const b float32[4] ~1;"
                             "r = Relu(a); n: c = Conv(r, u, b); m = Relu(c)"),
              options);
    ck_assert_uint_eq(node_count("Conv"), 2);
    ck_assert_uint_eq(node_count("MatMul"), 1);
    ck_assert_double_gt(decibels(), 25);
}

START_TEST(tensorrt_gets_one_scale_for_a_transposed_conv)
{
    quantized(
        between_layers("const u float32[4,4,2,2] ~0.4; m = ConvTranspose(a, u) strides=[2,2]"),
        for_target("tensorrt"));
    FOR_EACH_NODE(node, result.model->graph)
        if (node_is_weighted(node))
            ck_assert_uint_eq(node->inputs[1]->producer->inputs[1]->initializer->count,
                              node_is(node, "ConvTranspose") ? 1 : 4);
    ck_assert_uint_eq(node_count("ConvTranspose"), 1);
}

TEST_CASE(devices)
{
    tcase_add_checked_fixture(tcase, NULL, tear_down);
    tcase_add_test(tcase, half_precision_has_casts_only_at_its_ends);
    tcase_add_test(tcase, half_precision_cancels_the_shift_of_its_rounding);
    tcase_add_loop_test(tcase, what_half_precision_would_ruin_stays_float32, 0, COUNT_OF(hazards));
    tcase_add_test(tcase, without_data_only_what_is_proved_bounded_may_magnify);
    tcase_add_test(tcase, half_precision_enters_branches);
    tcase_add_test(tcase, half_precision_survives_allocation_faults);
    tcase_add_test(tcase, integer_only_leaves_no_float);
    tcase_add_test(tcase, integer_only_takes_pixels_without_a_cast);
    tcase_add_test(tcase, integer_only_refuses_layers_in_a_branch);
    tcase_add_test(tcase, integer_ports_are_recorded_and_can_be_put_back);
    tcase_add_test(tcase, qnn_gets_no_float_conv_of_one_tap);
    tcase_add_test(tcase, tensorrt_gets_one_scale_for_a_transposed_conv);
}

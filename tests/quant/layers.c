/* Activations however they are spelled, and layers of every kind and place. */
#include "ir/query.h"
#include "quant/forms/dynamic.h"
#include "quant/forms/qoperator.h"
#include "quant/plan/activation.h"
#include "tests/quant/run.h"
#include "tests/support/sketch.h"

#define NUMBERS                                                                                    \
    "const k0 float32[] 0; const k1 float32[] 1; const k3 float32[] 3; const k6 float32[] 6\n"     \
    "const half float32[] 0.5; const root float32[] 1.4142135; const tiny float32[2,1,1] 2e-6 "    \
    "1e-3\n"

static const struct {
    const char *nodes; /* from a to b */
    float at_minus_two, at_one;
    const char *respelled; /* the operator, or NULL */
} activations[] = {
    {"p = Add(a, k3); c = Clip(p, k0, k6); m = Mul(a, c); b = Div(m, k6)", 0, 0, "HardSwish"},
    {"p = Add(k3, a); c = Clip(p, k0, k6); g = Div(c, k6); b = Mul(g, a)", -0.33333F, 0.66667F,
     "HardSwish"},
    {"m = Mul(a, k0); b = Max(m, a)", 0, 1, "Relu"},
    {"s = Softplus(a); t = Tanh(s); b = Mul(a, t)", -0.25250F, 0.86510F, NULL},
    {"d = Div(a, root); r = Erf(d); p = Add(r, k1); h = Mul(a, half); b = Mul(h, p)", -0.04550F,
     0.84134F, NULL},
    {"n = Neg(a); r = Exp(n); p = Add(r, k1); b = Div(a, p)", -0.23841F, 0.73106F, NULL},
    {"b = PRelu(a, tiny)", 0, 1, NULL},
    {"b = Elu(a) alpha=0.5", -0.43233F, 1, NULL},
    {"b = Selu(a)", -1.52017F, 1.05070F, NULL},
};

static const Activation *activation_of_b(const char *nodes)
{
    const Model *model = sketch("input a float32[1,2,4,4];" NUMBERS "%s; output b", nodes);
    Facts *facts;
    Activations found;
    assert_ok(facts_infer(&facts, model, &test_error));
    ck_assert(activations_find(&found, &test_arena, model, facts));
    facts_free(facts);
    return activation_making(&found, value_named(model, "b"));
}

START_TEST(an_activation_is_found_and_computed)
{
    const Activation *activation = activation_of_b(activations[_i].nodes);
    ck_assert_str_eq(activation->input->name, "a");
    ck_assert_float_eq_tol(curve_at(&activation->curve, -2), activations[_i].at_minus_two, 1e-4F);
    ck_assert_float_eq_tol(curve_at(&activation->curve, 1), activations[_i].at_one, 1e-4F);
}

START_TEST(other_arithmetic_is_no_activation)
{
    static const char *const near_misses[] = {
        "b = Mul(a, k3)", "b = Sqrt(a)", "input z float32[1,2,4,4]; t = Tanh(z); b = Mul(a, t)",
        "t = Tanh(a); b = Mul(a, t); output t", "t = Softmax(a); b = Mul(a, t)"};
    for (size_t i = 0; i < COUNT_OF(near_misses); i++)
        ck_assert_ptr_null(activation_of_b(near_misses[i])->input);
}

/* The first channel lies far below 0, where each of these activations is all but flat. */
START_TEST(a_dead_tail_costs_no_range)
{
    quantized(arena_printf(
                  &test_arena,
                  "input x float32[1,4,12,12];" NUMBERS
                  "const w float32[2,4,1,1] ~0.5; const bias float32[2] -300 0\n"
                  "const v float32[4,2,1,1] 0 1 0 -1 0.01 0.5 0 2; const u float32[4,4,1,1] 0.5\n"
                  "a = Conv(x, w, bias); %s; e = Conv(b, v); y = Conv(e, u)",
                  activations[_i].nodes),
              (QuantOptions){.skipped_steps = STEP_EQUALIZE | STEP_FLOAT_ENDS});
    ck_assert_uint_eq(result.integer_layers, 3);
    ck_assert_double_gt(decibels(), 22);
    if (activations[_i].respelled)
        ck_assert_uint_eq(node_count("Clip") + node_count("Max") + node_count("Div"), 0);
    if (activations[_i].respelled && !same_string(activations[_i].respelled, "Relu"))
        ck_assert_uint_eq(node_count(activations[_i].respelled), 1);
}

START_TEST(channels_are_equalized_across_a_float_activation)
{
    static const char model[] =
        "input x float32[1,4,8,8]; const w float32[2,4,1,1] -9 -9 9 9 0.05 0.05 -0.05 0.05\n"
        "const v float32[1,2,1,1] 0.002 9; const u float32[512,4,3,3] ~0.1\n"
        "a = Conv(x, w); s = Softplus(a); t = Tanh(s); b = Mul(a, t); y = Conv(b, v)\n"
        "large = Conv(x, u); output large";
    quantized(model, (QuantOptions){.skipped_steps = STEP_EQUALIZE | STEP_FLOAT_ENDS});
    double without = decibels();
    quantized(model, (QuantOptions){.skipped_steps = STEP_FLOAT_ENDS});
    ck_assert_double_gt(decibels(), without + 10);
}

#define MAPS                                                                                       \
    "input x float32[1,8,6,6]; const w float32[8,8,1,1] ~0.35; const v float32[8,8,1,1] ~0.35\n"
#define BLOCK(from, to) "c = Conv(" from ", w); r = Relu(c); " to " = Conv(r, v)"

static const struct {
    const char *model;
    size_t integer_layers;
} nested[] = {
    /* Both branches use the same names, and one is never taken. */
    {MAPS
     "const k0 float32[] -1; a = Conv(x, w); n = ReduceL1(x) keepdims=0; taken = Greater(n, k0)\n"
     "y = If(taken) then_branch={" BLOCK("a", "t") "; output t} else_branch={" BLOCK(
         "x", "t") "; output t}",
     3},
    {MAPS
     "const turns int64[] 2; const go bool[] 1\n"
     "y = Loop(turns, go, x) body={ input i int64[]; input on bool[]; input h float32[1,8,6,6]\n"
     "still = Identity(on);" BLOCK("h", "t") "; output still bool[]; output t float32[1,8,6,6] }",
     2},
    {"input x float32[5,2,8]; const w float32[8,8] ~0.35\n"
     "y = Scan(x) num_scan_inputs=1 body={ input row float32[2,8]; t = MatMul(row, w); output t "
     "float32[2,8] }",
     1},
};

START_TEST(layers_in_subgraphs_run_on_integers)
{
    quantized(nested[_i / 2].model, (QuantOptions){.form = _i % 2 ? &qoperator_form : NULL,
                                                   .skipped_steps = STEP_FLOAT_ENDS});
    ck_assert_uint_eq(result.integer_layers, nested[_i / 2].integer_layers);
    ck_assert_double_eq(result.integer_share, 1);
    ck_assert_double_gt(decibels(), 25);
}

static const struct {
    const char *node;
    int directions, rows, width;
    size_t dynamic_layers;
} recurrent[] = {
    {"y = LSTM(x, w, r) hidden_size=64", 1, 256, 64, 1},
    {"_, y = LSTM(x, w, r) hidden_size=64 direction=\"bidirectional\"", 2, 256, 64, 1},
    {"y = LSTM(x, w, r) hidden_size=8", 1, 32, 8, 0},
    {"y = GRU(x, w, r) hidden_size=64 direction=\"bidirectional\"", 2, 192, 64, 0},
    {"y = RNN(x, w, r) hidden_size=64", 1, 64, 64, 0},
};

START_TEST(recurrent_layers_get_integer_weights)
{
    int row = _i / 2;
    quantized(arena_printf(&test_arena,
                           "input x float32[6,2,32]; const w float32[%d,%d,32] ~0.1\n"
                           "const r float32[%d,%d,%d] ~0.1; %s",
                           recurrent[row].directions, recurrent[row].rows,
                           recurrent[row].directions, recurrent[row].rows, recurrent[row].width,
                           recurrent[row].node),
              (QuantOptions){.per_tensor = _i % 2});
    ck_assert_uint_eq(result.integer_layers, 1);
    ck_assert_uint_eq(result.dynamic_layers, recurrent[row].dynamic_layers);
    ck_assert_double_eq(result.integer_share, (double)recurrent[row].dynamic_layers);
    ck_assert_uint_lt(result.quantized_bytes, result.float_bytes / 2);
    ck_assert_double_gt(decibels(), 28);
}

static const char *const einsums[] = {
    "const w float32[8,5] ~0.3; y = Einsum(x, w) equation=\"bhtd,de->bhte\"",
    "const w float32[5,8] ~0.3; y = Einsum(w, x) equation=\"ed,...d->...e\"",
    "const w float32[8,5,3] ~0.3; y = Einsum(x, w) equation=\"bhtd, deh -> bet\"",
    "const w float32[2,3,5] ~0.3; y = Einsum(x, w) equation=\"bcij,ock->bkoij\"",
    "const w float32[5,8] ~0.3; y = Einsum(w, x) equation=\"ed,...d\"",
    "const w float32[8,5] ~0.3; y = Einsum(x, w) equation=\"bhtd,de\"",
    "const w float32[4,8,5] ~0.3; y = Einsum(x, w) equation=\"btgi,gih->btgh\"",
    "const w float32[5,8,2,3] ~0.3; y = Einsum(w, x) equation=\"oigk,gtsi->tgkos\"",
};

START_TEST(an_einsum_with_weights_becomes_an_integer_product)
{
    const Model *model =
        quantized(arena_printf(&test_arena, "input x float32[2,3,4,8]; %s", einsums[_i]),
                  (QuantOptions){.form = &dynamic_form});
    ck_assert_uint_eq(node_count("Einsum"), 0);
    ck_assert_double_eq(result.integer_share, 1);
    assert_near(run_on_noise(model), run_on_noise(result.model), 0.1);
}

START_TEST(an_einsum_of_activations_counts_as_float_work)
{
    quantized("input x float32[2,24,8]; const w float32[8,8] ~0.3; a = MatMul(x, w)\n"
              "y = Einsum(a, x) equation=\"bid,bjd->bij\"",
              (QuantOptions){0});
    ck_assert_uint_eq(result.layers, 2);
    ck_assert_double_eq_tol(result.integer_share, 0.25, 1e-9);
}

#define CELL                                                                                       \
    "input x float32[64,8]; const w float32[8,8] ~0.35; const b float32[8] ~0.1\n"                 \
    "m = MatMul(h, w); s = Add(m, b); r = MatMul(s, w); n = MatMul(x, w); y = Add(r, n)"

/* No noise reaches 9, but later samples may. */
START_TEST(what_the_samples_leave_at_zero_gets_no_range)
{
    quantized("input z float32[64,8]; const k float32[] 9\n"
              "is = Greater(z, k); h = Cast(is) to=1;" CELL,
              (QuantOptions){.skipped_steps = STEP_CHOOSE_FORMS});
    ck_assert_uint_eq(result.integer_layers, 3);
    ck_assert_uint_eq(result.weights_only_layers, 2);
    ck_assert_uint_eq(node_count("QuantizeLinear"), 1);
}

TEST_CASE(layers)
{
    tcase_add_checked_fixture(tcase, NULL, tear_down);
    /* The first ends in a Div, which only scales. */
    tcase_add_loop_test(tcase, an_activation_is_found_and_computed, 1, COUNT_OF(activations));
    tcase_add_test(tcase, other_arithmetic_is_no_activation);
    tcase_add_loop_test(tcase, a_dead_tail_costs_no_range, 0, COUNT_OF(activations));
    tcase_add_test(tcase, channels_are_equalized_across_a_float_activation);
    tcase_add_loop_test(tcase, layers_in_subgraphs_run_on_integers, 0, 2 * COUNT_OF(nested));
    tcase_add_loop_test(tcase, recurrent_layers_get_integer_weights, 0, 2 * COUNT_OF(recurrent));
    tcase_add_loop_test(tcase, an_einsum_with_weights_becomes_an_integer_product, 0,
                        COUNT_OF(einsums));
    tcase_add_test(tcase, an_einsum_of_activations_counts_as_float_work);
    tcase_add_test(tcase, what_the_samples_leave_at_zero_gets_no_range);
}

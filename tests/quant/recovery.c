/* Recovery spares few layers, and each no more than it must. */
#include "quant/calibrate/calibrate.h"
#include "quant/forms/dynamic.h"
#include "quant/search/ranking.h"
#include "quant/search/recover.h"
#include "tests/quant/run.h"
#include "tests/support/sketch.h"

/* The channels of a differ a thousandfold, and so do the weights that read them. */
#define UNEVEN_PAIR(from)                                                                          \
    "const up float32[4,1,1,1] 30 1 0.1 0.03; const down float32[1,4,1,1] 0.03 1 10 30\n"          \
    "const w0 float32[4,4,1,1] ~0.5; const v0 float32[4,4,1,1] ~0.3\n"                             \
    "w = Mul(w0, up); v = Mul(v0, down); a = Conv(" from ", w); b = Conv(a, v); t = Tanh(b)\n"
#define IMAGE "input x float32[1,4,16,16]; const u float32[4,4,1,1] ~0.4\n"

static void assert_recovered(size_t layers, size_t dynamic, size_t weights_only)
{
    ck_assert(verdict_accepts(&result.verdict));
    ck_assert_double_lt(result.first_fidelity, result.verdict.minimum);
    ck_assert_uint_eq(result.recovered_layers, layers);
    ck_assert_uint_eq(result.dynamic_layers, dynamic);
    ck_assert_uint_eq(result.weights_only_layers, weights_only);
}

START_TEST(a_layer_stays_float_only_if_its_weights_cannot_be_rounded)
{
    quantized(IMAGE UNEVEN_PAIR("x") "y = Conv(t, u)",
              (QuantOptions){.skipped_steps = STEP_EQUALIZE, .min_fidelity = 0.9});
    assert_recovered(2, 0, 1);
    ck_assert_uint_eq(result.integer_layers, 2);
    ck_assert_str_eq(result.float_nodes.items[0].node, "a_node");
    ck_assert_str_eq(result.float_nodes.items[1].node, "b_node");
}

START_TEST(other_runtimes_get_float_layers)
{
    QuantOptions options = for_target("openvino");
    options.skipped_steps = STEP_EQUALIZE;
    options.min_fidelity = 0.9;
    quantized(IMAGE UNEVEN_PAIR("x") "y = Conv(t, u)", options);
    assert_recovered(result.layers - result.integer_layers, 0, 0);
}

START_TEST(a_range_that_clips_too_much_is_found_at_run_time)
{
    quantized("input x float32[256,8]; const w float32[8,8] ~0.4; const power float32[] 5\n"
              "a = Pow(x, power); b = MatMul(a, w); c = MatMul(x, w); y = Add(b, c)",
              (QuantOptions){.method = METHOD_ENTROPY, .min_fidelity = 0.85});
    assert_recovered(1, 1, 0);
    ck_assert_double_eq(result.integer_share, 1);
}

START_TEST(the_dynamic_form_falls_back_to_rounded_weights)
{
    quantized("input x float32[64,4]; const far float32[4] 300 0 0 0; const u float32[4,4] ~0.4\n"
              "const w float32[4,2] 0 0 1 -1 0.5 1 -1 0.5; const v float32[4,2] ~0.1\n"
              "a = Add(x, far); b = MatMul(a, w); c = MatMul(x, v); y = Add(b, c)",
              (QuantOptions){.form = &dynamic_form, .min_fidelity = 0.9});
    assert_recovered(1, 1, 1);
}

START_TEST(two_harmful_layers_are_found_among_many)
{
    const char *model = IMAGE "s0 = Conv(x, u)\n";
    for (int i = 1; i < 30; i++)
        model = arena_printf(
            &test_arena,
            "%sconst k%d float32[4,4,1,1] ~0.02; e%d = Conv(x, k%d); s%d = Sum(s%d, e%d)\n%s",
            model, i, i, i, i, i - 1, i, i == 17 ? UNEVEN_PAIR("x") : "");
    quantized(arena_printf(&test_arena, "%sy = Sum(s29, b); output t", model),
              (QuantOptions){.skipped_steps = STEP_EQUALIZE, .min_fidelity = 0.9});
    assert_recovered(2, 0, 1);
}

START_TEST(if_no_layer_can_stay_on_integers_only_the_weights_are_rounded)
{
    quantized("input x float32[64,4]; const far float32[4] 300 0 0 0\n"
              "const w float32[4,2] 0 0 1 -1 0.5 1 -1 0.5; a = Add(x, far); y = MatMul(a, w)",
              (QuantOptions){.skipped_steps = STEP_EQUALIZE, .min_fidelity = 0.9});
    assert_recovered(1, 0, 1);
    ck_assert_double_eq(result.integer_share, 0);
}

/* The grouped Conv is slow on integers, and its dead channels' weights leave the rest no level. */
START_TEST(the_last_resort_also_serves_a_layer_that_had_only_integer_weights)
{
    quantized(
        "input x float32[1,4,8,8]; const dead float32[4,1,1] -99 0 -99 0\n"
        "const w float32[4,2,1,1] 900 1 900 1 900 -1 900 1; const far float32[4,1,1] 120 0 0 0\n"
        "const v0 float32[4,64,256] ~0.1; const rows float32[4,1,1] 0 1 1 1\n"
        "v1 = Mul(v0, rows); v = Flatten(v1) axis=2\n"
        "m = Add(x, dead); r = Relu(m); a = Conv(r, w) group=2; s = Tanh(a)\n"
        "b = Add(s, far); f = Flatten(b); y = MatMul(f, v)",
        (QuantOptions){.skipped_steps = STEP_EQUALIZE, .min_fidelity = 0.9});
    assert_recovered(2, 0, 1);
}

/* With one layer on integers, there is too little to gain for the search's own margin. */
START_TEST(a_candidate_that_only_just_passes_is_taken)
{
    static const char model[] = "input x float32[256,8]; const w float32[8,8] ~0.4\n"
                                "a = MatMul(x, w); y = MatMul(a, w)";
    quantized(model, (QuantOptions){.min_fidelity = 0.9999});
    double best = 0;
    for (size_t i = 0; i < result.trade.count; i++)
        if (result.trade.items[i].integer_share > 0)
            best = MAX(best, result.trade.items[i].fidelity);
    quantized(model, (QuantOptions){.min_fidelity = best - 0.05 * (1 - best)});
    ck_assert_uint_eq(result.recovered_layers, 1);
    ck_assert(verdict_accepts(&result.verdict));
}

/* A first candidate, measured. It points into itself. */
typedef struct {
    QuantOptions options;
    PreparedModel prepared;
    Evaluator evaluator;
    Candidate best;
    TradeTable tried;
} Bench;

static void bench_open(Bench *bench, const char *statements)
{
    const Model *model = quantized(statements, (QuantOptions){0});
    RunSetup setup = {.runtime = runtime, .samples = all_samples(dataset)};
    *bench = (Bench){.options = {.skipped_steps = STEP_EQUALIZE}};
    assert_ok(quant_options_settle(&bench->options, &test_error));
    assert_ok(prepared_open(&bench->prepared, model, &bench->options, &test_error));
    assert_ok(calibrate(&bench->prepared, &setup, &test_error));
    assert_ok(evaluator_open(&bench->evaluator, model, &bench->prepared, &setup, &test_error));
    assert_ok(candidate_make(&bench->best, &bench->prepared, NULL, &test_error));
    assert_ok(candidate_measure(&bench->best, &test_arena, &bench->evaluator, &test_error));
}

static Recovered bench_recover(Bench *bench, double goal, bool suspects_ranges)
{
    Recovery recovery = {&bench->evaluator, goal, &test_arena, &bench->tried,
                         .suspects_ranges = suspects_ranges};
    Recovered recovered;
    assert_ok(recover(&recovered, &bench->best, &recovery, &test_error));
    return recovered;
}

static void bench_close(Bench *bench)
{
    candidate_free(&bench->best);
    evaluator_close(&bench->evaluator);
    prepared_close(&bench->prepared);
}

/* Rounding these weights costs too much for the usual goal, and far less than a wrong range. */
START_TEST(suspect_ranges_leave_the_weights_rounded)
{
    Bench bench;
    bench_open(&bench, IMAGE UNEVEN_PAIR("x") "y = Conv(t, u)");
    Recovered recovered = bench_recover(&bench, 0.9, _i);
    ck_assert(recovered.is_replaced);
    ck_assert_uint_eq(recovered.spared, 2);
    ck_assert_uint_eq(candidate_layers(&test_arena, &bench.best).count, _i ? 3 : 2);

    /* A second search builds on the first, and has something to gain only from rounded weights. */
    double reached = bench.best.fidelity.value;
    recovered = bench_recover(&bench, 1, _i);
    ck_assert_int_eq(recovered.is_replaced, _i);
    ck_assert_uint_eq(recovered.spared, 2);
    ck_assert_double_ge(bench.best.fidelity.value, reached);
    ck_assert_uint_eq(candidate_layers(&test_arena, &bench.best).count, 2);
    bench_close(&bench);
}

/* Were the pair rounded again, its error would drown the others'. */
START_TEST(spared_layers_stay_spared_while_the_rest_are_ranked)
{
    Bench bench;
    bench_open(&bench, IMAGE UNEVEN_PAIR("x") "const k1 float32[4,4,1,1] ~0.001\n"
                                              "const k2 float32[4,4,1,1] ~0.004\n"
                                              "const k3 float32[4,4,1,1] ~0.016\n"
                                              "const k4 float32[4,4,1,1] ~0.064\n"
                                              "e1 = Conv(x, k1); e2 = Conv(x, k2)\n"
                                              "e3 = Conv(x, k3); e4 = Conv(x, k4)\n"
                                              "y = Sum(t, e1, e2, e3, e4)");
    NodeList layers = candidate_layers(&test_arena, &bench.best);
    NodePrecision *limits = candidate_limits(&test_arena, &bench.best);
    limits[layers.items[0]->id] = limits[layers.items[1]->id] = PRECISION_FLOAT;
    candidate_free(&bench.best);
    assert_ok(candidate_make(&bench.best, &bench.prepared, limits, &test_error));

    layers = candidate_layers(&test_arena, &bench.best);
    assert_ok(rank_layers(&layers, &bench.best, &bench.evaluator, &test_error));
    static const char *const worst_first[] = {"e4_node", "e3_node", "e2_node", "e1_node"};
    ck_assert_uint_eq(layers.count, COUNT_OF(worst_first));
    for (size_t i = 0; i < layers.count; i++)
        ck_assert_str_eq(layers.items[i]->name, worst_first[i]);
    bench_close(&bench);
}

TEST_CASE(recovery)
{
    tcase_add_checked_fixture(tcase, NULL, tear_down);
    tcase_add_test(tcase, a_layer_stays_float_only_if_its_weights_cannot_be_rounded);
    tcase_add_test(tcase, other_runtimes_get_float_layers);
    tcase_add_test(tcase, a_range_that_clips_too_much_is_found_at_run_time);
    tcase_add_test(tcase, the_dynamic_form_falls_back_to_rounded_weights);
    tcase_add_test(tcase, if_no_layer_can_stay_on_integers_only_the_weights_are_rounded);
    tcase_add_test(tcase, the_last_resort_also_serves_a_layer_that_had_only_integer_weights);
    tcase_add_test(tcase, a_candidate_that_only_just_passes_is_taken);
    tcase_add_loop_test(tcase, suspect_ranges_leave_the_weights_rounded, 0, 2);
    tcase_add_test(tcase, spared_layers_stay_spared_while_the_rest_are_ranked);
    tcase_add_test(tcase, two_harmful_layers_are_found_among_many);
}

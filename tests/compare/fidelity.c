#include <math.h>

#include "compare/diff.h"
#include "compare/equality/verify.h"
#include "io/io.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "tests/compare/measure.h"
#include "tests/support/faults.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

#define X "input x float32[1,3,4]; const k float32[] 0.9; const big float32[] 640\n"
#define SAME X "y = Identity(x); output y"
#define LARGE "input x float32[1,300,1000]; const k float32[] 0.9\n"

static const struct {
    const char *reference, *candidate;
    double value;
} pairs[] = {
    {SAME, SAME, 1},
    {SAME, X "y = Mul(x, k); output y", 0.9},
    {SAME, "input in float16[1,3,4]; out = Identity(in); output out", 1},
    {SAME, X "y = Neg(x); output y", 0},
    {SAME, X "y = Flatten(x); output y", 0},
    {SAME, X "y = Sqrt(x); output y", 0},
    {X "y = Log(x); output y", X "y = Log(x); output y", 1},
    {X "y = ReduceSum(x) keepdims=0; output y",
     X "m = Mul(x, k); y = ReduceSum(m) keepdims=0; output y", 0.876},

    {X "z = Sub(x, x); y = NonZero(z); output y", X "y = NonZero(x); output y", 0},
    {"input x float32[1]; const k int64[2] 3 4; y = Identity(k); output y",
     "input x float32[1]; const k float32[2] 3 -4; r = Sqrt(k); m = Mul(r, r); y = Round(m); "
     "output y",
     0},
    {X "y = Shape(x); output y", X "t = Transpose(x); y = Shape(t); output y", 1.0 / 3},
    {X "a = Neg(x); b = Abs(x); output a; output b", X "a = Neg(x); b = Abs(x); output b; output a",
     1},
    {X "a = Neg(x); b = Abs(x); output a; output b", X "a = Neg(x); output a", 0},
    {X "a = Neg(x); s = SequenceConstruct(x); output a; output s",
     X "a = Neg(x); s = SequenceConstruct(a); output a; output s", 0},
    {X "b = Mul(x, big); s = Sigmoid(x); y = Concat(b, s) axis=1; output y",
     X "b = Mul(x, big); s = Sigmoid(x); t = Mul(s, k); y = Concat(b, t) axis=1; output y", 0.75},
    {X "b = Mul(x, big); s = Sigmoid(x); j = Concat(b, s) axis=1; y = Flatten(j); output y",
     X "b = Mul(x, big); s = Sigmoid(x); t = Mul(s, k); j = Concat(b, t) axis=1; y = Flatten(j); "
       "output y",
     0.75},
    {LARGE "y = Neg(x); output y", LARGE "m = Mul(x, k); y = Neg(m); output y", 0.9},
};

START_TEST(plain_outputs_are_judged_by_their_worst_part)
{
    Fidelity fidelity =
        measure(sketch("%s", pairs[_i].reference), sketch("%s", pairs[_i].candidate));
    ck_assert(fidelity.metric == &metric_tensor || fidelity.metric == &metric_decisions);
    ck_assert_double_eq_tol(fidelity.value, pairs[_i].value, 2e-3);
    ck_assert(isfinite(fidelity.loss) && (fidelity.loss < 1e-6) == (pairs[_i].value == 1));
}
END_TEST

/* Neighbours that round to one float, or even to one double. */
static const struct {
    const char *type;
    int64_t id;
} large_ids[] = {{"int32", 1 << 24},
                 {"uint32", 1 << 24},
                 {"int64", 1 << 24},
                 {"int64", INT64_C(1) << 60},
                 {"int64", -(INT64_C(1) << 60)},
                 {"uint64", INT64_C(1) << 60}};

static Model *model_of_ids(const char *type, int64_t id, int64_t last)
{
    Model *model = sketch("input x float32[1]; const k %s[2,2] 0; y = Identity(k); output y", type);
    Tensor *ids = (Tensor *)value_named(model, "k")->initializer;
    for (size_t i = 0; i < ids->count; i++)
        tensor_set_int(ids, i, i + 1 < ids->count ? id + 1024 * (int64_t)i : last);
    return model;
}

START_TEST(large_labels_are_compared_exactly)
{
    int64_t id = large_ids[_i].id;
    Model *model = model_of_ids(large_ids[_i].type, id, id);
    Model *other = model_of_ids(large_ids[_i].type, id, id + 1);
    RunSetup setup = noise_setup(model, 2);
    ck_assert_double_eq(measure_on(&setup, model, model).value, 1);
    Diff diff;
    assert_ok(
        models_diff(&diff, &test_arena, &setup, model, other, &(DiffOptions){0}, &test_error));
    const Fidelity results[] = {measure_on(&setup, model, other), diff.fidelity};
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        ck_assert_double_eq(results[i].value, 0.75);
        ck_assert_double_eq(results[i].parts.items[0].error.largest, 1);
    }
    close_setup(&setup);
}
END_TEST

START_TEST(inventing_elements_where_there_were_none_is_wrong)
{
    const char *source = "input x float32[1]; r = %s(x); i = NonZero(r); f = Cast(i) to=float32\n"
                         "y = Exp(f); output y; output i";
    Model *sometimes_empty = sketch(source, "Relu"), *never_empty = sketch(source, "Abs");
    RunSetup setup = noise_setup(sometimes_empty, 8);
    Fidelity fidelity = measure_on(&setup, sometimes_empty, never_empty);
    double share = (double)fidelity.parts.items[0].error.misshapen / 8;
    ck_assert(share > 0 && share < 1);
    ck_assert_double_eq(fidelity.value, 1 - share);
    ck_assert_double_eq(tensor_error_relative(&fidelity.parts.items[1].error), share);
    LayerComparison result;
    assert_ok(
        layers_compare(&result, &test_arena, &setup, sometimes_empty, never_empty, &test_error));
    ck_assert_double_eq(tensor_error_relative(&result.layers.items[2].error), share);
    close_setup(&setup);
}
END_TEST

START_TEST(a_classifier_is_judged_by_its_answers)
{
    const char *source =
        "input x float32[4,6]; const k float32[] %g; m = Mul(x, k); y = Softmax(m); output y";
    Fidelity sharper = measure(sketch(source, 1.0), sketch(source, 5.0));
    ck_assert(sharper.metric == &metric_classes && sharper.value == 1 && sharper.loss > 0.1);
    ck_assert_uint_eq(sharper.evidence, 32);
    ck_assert_double_eq(measure(sketch(source, 1.0), sketch(source, -1.0)).value, 0);
}
END_TEST

static Model *detector(void)
{
    Model *model;
    assert_ok(model_read(&model, test_fixture("detector/model.onnx"), &test_error));
    return test_keep(model);
}

/* The bundled detector, with one field of each anchor multiplied. */
static Model *distorted(size_t first_field, size_t end_field, float factor)
{
    enum { FIELDS = 7 };
    Model *model = detector();
    Graph *graph = model->graph;
    Tensor *factors = tensor_new(&model->arena, ELEMENT_FLOAT, 2, (int64_t[]){FIELDS, 1});
    for (size_t i = 0; i < FIELDS; i++)
        tensor_set_real(factors, i, i >= first_field && i < end_field ? factor : 1);
    Builder builder = {graph, NULL, "distorted"};
    graph_set_output(graph, 0,
                     BUILD(&builder, "Mul", graph->outputs.items[0].value,
                           build_constant(&builder, "factors", factors)));
    return model;
}

static RunSetup picture_setup(void)
{
    DataOptions options = {.limit = 12};
    VECTOR_PUSH(&test_arena, &options.sources, test_fixture("detector/images"));
    return open_setup(detector(), &options);
}

START_TEST(a_detector_is_judged_by_its_detections)
{
    RunSetup setup = picture_setup();
    Fidelity same = measure_on(&setup, detector(), detector());
    ck_assert(same.metric == &metric_boxes && same.value == 1 && same.loss == 0);
    ck_assert_uint_eq(same.pictures.count, 12);
    ck_assert_uint_gt(same.evidence, 12);

    /* Narrower boxes overlap the true ones by 0.78, which is 0.66 of the way from 0.45 to 0.95. */
    Fidelity narrow = measure_on(&setup, detector(), distorted(2, 3, 0.78F));
    ck_assert_double_eq_tol(narrow.value, 0.66, 0.02);
    Fidelity slight = measure_on(&setup, detector(), distorted(2, 3, 0.99F));
    ck_assert(slight.value > 0.98 && slight.loss > 0 && slight.loss < narrow.loss);

    Fidelity blind = measure_on(&setup, detector(), distorted(4, 7, 0));
    ck_assert(blind.value == 0 && blind.evidence > 0 && blind.loss > narrow.loss);

    Fidelity faint = measure_on(&setup, distorted(4, 7, 0.1F), distorted(4, 7, 0.09F));
    ck_assert(faint.lack.reason && faint.metric == &metric_tensor);
    ck_assert_double_eq_tol(faint.value, 0.9, 1e-3);
    close_setup(&setup);
}
END_TEST

START_TEST(selected_rows_are_compared_with_their_counterparts)
{
    const char *source =
        "input x float32[1,3,1,2]; const k int64[1] 2; const axes int64[1] 2; const gain float32[] "
        "%g\n"
        "m = ReduceMean(x) axes=[1,2] keepdims=0; s = Sigmoid(m); g = Mul(s, gain)\n"
        "best, index = TopK(g, k) largest=%d; score = Unsqueeze(best, axes)\n"
        "const table float32[2,4] 0 0 9 9 20 20 50 50; boxes = Gather(table, index)\n"
        "c = Cast(index) to=float32; class = Unsqueeze(c, axes)\n"
        "y = Concat(boxes, score, class) axis=2; output y";
    Fidelity reversed = measure(sketch(source, 1.0, 1), sketch(source, 1.0, 0));
    ck_assert(reversed.metric == &metric_boxes && reversed.value == 1 && reversed.loss == 0);
    ck_assert(reversed.parts.items[0].error.count > 0 && reversed.parts.items[0].error.noise == 0);
    Fidelity lost = measure(sketch(source, 0.1, 1), sketch(source, 0.0, 1));
    ck_assert(lost.lack.reason && lost.value == 0);
}
END_TEST

START_TEST(threads_and_order_change_no_bit)
{
    RunSetup setup = picture_setup();
    Fidelity alone = measure_on(&setup, detector(), distorted(0, 7, 0.97F));
    setup.workers.threads = 3;
    setup.samples.indices = (size_t[]){11, 3, 5, 0, 9, 1, 10, 2, 8, 4, 7, 6};
    Fidelity together = measure_on(&setup, detector(), distorted(0, 7, 0.97F));
    ck_assert(alone.value == together.value && alone.loss == together.loss);
    ck_assert(alone.parts.items[0].error.noise == together.parts.items[0].error.noise);
    close_setup(&setup);
}
END_TEST

static Verification verify(const char *before, const char *after)
{
    RunSetup setup = noise_setup(sketch("%s", before), 4);
    setup.workers.threads = 2;
    Verification result;
    assert_ok(models_verify(
        &result, &test_arena, &setup,
        &(Rewrite){.before = sketch("%s", before), .after = sketch("%s", after)}, &test_error));
    close_setup(&setup);
    return result;
}

START_TEST(verifying_forgives_only_rounding)
{
    Verification rounded = verify(SAME, X "m = Mul(x, k); y = Div(m, k); output y");
    ck_assert(!rounded.mismatch && rounded.samples == 4 && rounded.largest < 1e-5);
    assert_contains(verify(SAME, X "const c float32[] 1.002; y = Mul(x, c); output y").mismatch,
                    "output 'y' on random sample 1: ");
    assert_contains(verify(SAME, X "y = Flatten(x); output y").mismatch,
                    "float32[1,3,4] became float32[1,12]");
    assert_contains(verify(SAME, X "a = Sqrt(x); y = Mul(a, a); output y").mismatch, "nan");
    const char *empty =
        X "z = Sub(x, x); y = NonZero(z); s = Cast(x) to=string; output y; output s";
    Verification vacuous = verify(empty, empty);
    ck_assert(!vacuous.mismatch && vacuous.always_empty.count == 1 &&
              vacuous.not_compared.count == 1);
}
END_TEST

#define BESIDE_BOXES(gain)                                                                         \
    X "const c float32[] " gain "; b = Mul(x, big); s = Sigmoid(x); t = Mul(s, c)\n"               \
      "y = Concat(b, t) axis=1; output y"

START_TEST(verifying_holds_scores_to_their_own_size)
{
    ck_assert_ptr_null(verify(BESIDE_BOXES("1"), BESIDE_BOXES("1.00005")).mismatch);
    assert_contains(verify(BESIDE_BOXES("1"), BESIDE_BOXES("1.002")).mismatch, "(3:6 of axis 1)");
}
END_TEST

#define WEIGHTS                                                                                    \
    "input x float32[1,3,8,8]; const w int8[3,3,1,1] 90 20 10 5 80 30 20 10 99; const ws "         \
    "float32[] 0.01\n"                                                                             \
    "const wz int8[] 0; const z uint8[] 0; const fine float32[] 0.01; const coarse float32[] 2\n"
#define CHAIN                                                                                      \
    WEIGHTS "f = DequantizeLinear(w, ws); a = Conv(x, f); b = Conv(a, f); c = Conv(b, f); output " \
            "c"

/* Each rounds the second layer's output far too coarsely. */
static const char *const quantized_chains[] = {
    WEIGHTS "f = DequantizeLinear(w, ws); a = Conv(x, f); aq = QuantizeLinear(a, fine, z); ad = "
            "DequantizeLinear(aq, fine, z)\n"
            "b = Conv(ad, f); bq = QuantizeLinear(b, coarse, z); bd = DequantizeLinear(bq, coarse, "
            "z); c = Conv(bd, f); output c",
    WEIGHTS
    "q = QuantizeLinear(x, fine, z); a_quantized = QLinearConv(q, fine, z, w, ws, wz, fine, z)\n"
    "b_quantized = QLinearConv(a_quantized, fine, z, w, ws, wz, coarse, z)\n"
    "c_quantized = QLinearConv(b_quantized, coarse, z, w, ws, wz, fine, z); c = "
    "DequantizeLinear(c_quantized, fine, z); output c",
    WEIGHTS "q = QuantizeLinear(x, fine, z); n1 = QLinearConv(q, fine, z, w, ws, wz, fine, z)\n"
            "n2 = QLinearConv(n1, fine, z, w, ws, wz, coarse, z)\n"
            "n3 = QLinearConv(n2, coarse, z, w, ws, wz, fine, z); out = DequantizeLinear(n3, fine, "
            "z); output out",
};

START_TEST(the_jump_is_found_whatever_the_form_and_the_names)
{
    Model *model = sketch(CHAIN);
    RunSetup setup = noise_setup(model, 2);
    LayerComparison result;
    assert_ok(layers_compare(&result, &test_arena, &setup, model,
                             sketch("%s", quantized_chains[_i]), &test_error));
    ck_assert_uint_eq(result.layers.count, 3);
    ck_assert_double_gt(tensor_error_decibels(&result.layers.items[0].error), 35);
    ck_assert_ptr_eq(result.jump, &result.layers.items[1]);
    ck_assert_str_eq(result.jump->tensor, "b");
    assert_ok(layers_compare(&result, &test_arena, &setup, model, model, &test_error));
    ck_assert(!result.jump && result.unmatched == 0);
    close_setup(&setup);
}
END_TEST

/* What follows a tensor whose negative tail is clipped, and whether that does harm. */
static const struct {
    const char *readers;
    bool jumps;
} clipped_tails[] = {
    {"y = Relu(a)", false},
    {"s = Sigmoid(a); y = Mul(a, s)", false},
    {"e = Erf(a); p = Add(e, one); y = Mul(a, p)", false},
    {"y = LeakyRelu(a) alpha=0.5", true},
    {"y = Add(a, offset)", true},
    {"r = Relu(a); t = Transpose(a); y = Add(r, t)", true},
    {"y = Relu(a); output a", true},
};

START_TEST(an_error_that_an_activation_flattens_is_no_jump)
{
    const char *source = "input x float32[16,16]; const gain float32[] 100; const one float32[] 1\n"
                         "const offset float32[] 1e5; const floor float32[] %g\n"
                         "g = Mul(x, gain); a = Max(g, floor); %s; output y";
    Model *model = sketch(source, -1e9, clipped_tails[_i].readers);
    RunSetup setup = noise_setup(model, 2);
    LayerComparison result;
    assert_ok(layers_compare(&result, &test_arena, &setup, model,
                             sketch(source, -10.0, clipped_tails[_i].readers), &test_error));
    const LayerError *clipped = &result.layers.items[1];
    ck_assert_double_lt(tensor_error_decibels(&clipped->error), 10);
    ck_assert_ptr_eq(result.jump, clipped_tails[_i].jumps ? clipped : NULL);
    ck_assert_uint_eq(result.decay.steps, 0);
    close_setup(&setup);
}
END_TEST

/* The first two are the format that stored models have. */
static const struct {
    const char *record;
    bool is_understood;
} factor_records[] = {
    {"factors -2 1 2.5 40\ntensor a_scaled\n", true},
    {"factors -1 2\ntensor other\nnewer line\nfactors -2 1 2.5 4e1\ntensor a_scaled", true},
    {"", false},
    {"tensor a_scaled\n", false},
    {"factors -1 1 2.5 40\ntensor a_scaled\n", false},
    {"factors -4 1 2.5 40\ntensor a_scaled\n", false},
    {"factors -99 1 2.5 40\ntensor a_scaled\n", false},
    {"factors 1 1 2.5 40\ntensor a_scaled\n", false},
    {"factors -2 1 0 40\ntensor a_scaled\n", false},
    {"factors -2 1 2.5 forty\ntensor a_scaled\n", false},
};

START_TEST(a_scaled_tensor_is_compared_without_its_factors)
{
    Model *model = sketch(X "a = Neg(x); y = Abs(a); output y");
    Model *scaled = sketch(X "const f float32[3,1] -1 -2.5 -40; a_scaled = Mul(x, f)\n"
                             "n = Div(a_scaled, f); y = Abs(n); output y");
    model_set_metadata(scaled, "onnx_preflight.factors", factor_records[_i].record);
    RunSetup setup = noise_setup(model, 2);
    LayerComparison result;
    assert_ok(layers_compare(&result, &test_arena, &setup, model, scaled, &test_error));
    ck_assert_uint_eq(result.unmatched, !factor_records[_i].is_understood);
    ck_assert_str_eq(result.layers.items[0].tensor, factor_records[_i].is_understood ? "a" : "y");
    ck_assert_double_gt(tensor_error_decibels(&result.layers.items[0].error), 100);
    close_setup(&setup);
}
END_TEST

typedef struct {
    RunSetup setup;
    Model *reference, *candidate;
} Comparison;

static Status compare_every_way(Text *result, void *user, Error *error)
{
    const Comparison *task = user;
    Arena arena = {0};
    Reference *reference;
    Fidelity fidelity = {0};
    Verification verification = {0};
    LayerComparison layers = {0};
    TRY(reference_record(&reference, &task->setup, task->reference, error));
    Status status =
        fidelity_measure(&fidelity, &arena, &task->setup, reference, task->candidate, error);
    if (status == STATUS_OK)
        status =
            models_verify(&verification, &arena, &task->setup,
                          &(Rewrite){.before = task->reference, .after = task->candidate}, error);
    if (status == STATUS_OK)
        status =
            layers_compare(&layers, &arena, &task->setup, task->reference, task->candidate, error);
    text_printf(result, "%zu %g %g %zu", fidelity.evidence, fidelity.value, verification.largest,
                layers.layers.count);
    reference_free(reference);
    arena_free(&arena);
    return status;
}

START_TEST(running_out_of_memory_is_survived)
{
    const char *source =
        "input x float32[1,3,1,20]; const p int64[3] 1 -1 20; const k float32[1,4,1] %d\n"
        "r = Reshape(x, p); m = ReduceMax(r) axes=[1]; b = Mul(m, k); s = Sigmoid(r)\n"
        "y = Concat(b, s) axis=1; output y";
    Comparison task = {.reference = sketch(source, 640), .candidate = sketch(source, 600)};
    task.setup = noise_setup(task.reference, 1);
    task.setup.optimization = OPTIMIZE_NONE;
    assert_survives_allocation_faults(compare_every_way, &task);
    close_setup(&task.setup);
}
END_TEST

TEST_CASE(fidelity)
{
    tcase_add_loop_test(tcase, plain_outputs_are_judged_by_their_worst_part, 0, COUNT_OF(pairs));
    tcase_add_loop_test(tcase, large_labels_are_compared_exactly, 0, COUNT_OF(large_ids));
    tcase_add_test(tcase, inventing_elements_where_there_were_none_is_wrong);
    tcase_add_test(tcase, a_classifier_is_judged_by_its_answers);
    tcase_add_test(tcase, a_detector_is_judged_by_its_detections);
    tcase_add_test(tcase, selected_rows_are_compared_with_their_counterparts);

    tcase_add_test(tcase, threads_and_order_change_no_bit);
    tcase_add_test(tcase, verifying_forgives_only_rounding);
    tcase_add_test(tcase, verifying_holds_scores_to_their_own_size);
    tcase_add_loop_test(tcase, the_jump_is_found_whatever_the_form_and_the_names, 0,
                        COUNT_OF(quantized_chains));
    tcase_add_loop_test(tcase, an_error_that_an_activation_flattens_is_no_jump, 0,
                        COUNT_OF(clipped_tails));
    tcase_add_loop_test(tcase, a_scaled_tensor_is_compared_without_its_factors, 0,
                        COUNT_OF(factor_records));
    tcase_add_test(tcase, running_out_of_memory_is_survived);
}

#include "base/output.h"
#include "tests/compare/measure.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

#define IMAGE "input x float32[1,3,16,16]; g = Mul(x, gain)\n"
#define FRAMES                                                                                     \
    "input x float32[1,24,4]; const k float32[] 8; const blank float32[4] 8 0 0 0\n"               \
    "g = Mul(x, gain); m = Mul(g, k); l = Add(m, blank)\n"
#define SPOTS                                                                                      \
    "const k float32[] 2000; const rows int64[3] 1 3 256; const maps int64[4] 1 3 16 16\n"         \
    "m = Mul(g, k); r = Reshape(m, rows); s = Softmax(r)\n"

#define RARE "input x float32[256,1]; g = Mul(x, gain)\n"
/* The weights `w` of some channels, of which the second kind have the gain. */
#define MAP(channels, sound, changed)                                                              \
    "input x float32[1,1,8,8]; const sound float32[" channels ",1,1,1] " sound "\n"                \
    "const changed float32[" channels ",1,1,1] " changed "; g = Mul(changed, gain)\n"              \
    "w = Add(sound, g)\n"

/* Models and the metric that claims them first. A `gain` of 1 is the original. */
static const struct {
    const Metric *metric;
    const char *model;
    double slight, ruinous; /* gains */
} examples[] = {
    {&metric_boxes,
     "input x float32[1,3,1,20]; const p int64[3] 1 -1 20; const k float32[1,4,1] 640\n"
     "r = Reshape(x, p); s = Sigmoid(r); m = ReduceMax(s) axes=[1]; g = Mul(m, gain)\n"
     "b = Mul(g, k); y = Concat(b, s) axis=1; output y",
     0.999, 0.3},
    {&metric_text, FRAMES "y = Softmax(l); output y", 0.9999, 0.5},
    {&metric_text, FRAMES "s = LogSoftmax(l); y = Transpose(s) perm=[1,0,2]; output y", 0.9999,
     0.5},
    {&metric_text, FRAMES "s = Softmax(l); y = Transpose(s) perm=[0,2,1]; output y", 0.9999, 0.5},
    {&metric_peaks, IMAGE SPOTS "y = Reshape(s, maps); output y", 0.99, -1},
    {&metric_classes, "input x float32[4,6]; m = Mul(x, gain); y = Softmax(m); output y", 0.9, -1},
    {&metric_classes,
     "input x float32[4,6]; m = Mul(x, gain); s = Softmax(m); y = SequenceConstruct(s, s); output "
     "y",
     0.9, -1},
    {&metric_classes,
     "input x float32[4,6]; m = Mul(x, gain); a = ArgMax(m) axis=1; y = Cast(a) to=uint8; output y",
     0.9, -1},
    {&metric_classes,
     "input x float32[1,4,8]; const w float32[8,9000] ~1; m = Mul(x, gain); y = MatMul(m, w); "
     "output y",
     0.5, -1},
    /* Nine answers in ten are the usual one, which is all that the ruined model gives. */
    {&metric_classes,
     "input x float32[64,1]; const w float32[1,2] 0 100; const b float32[2] 0 -90\n"
     "g = Mul(x, gain); l = Gemm(g, w, b); y = Softmax(l); output y",
     0.999, 0.5},
    {&metric_class_map, IMAGE "a = ArgMax(g) axis=1 keepdims=0; y = Cast(a) to=uint8; output y",
     0.9, -1},
    /* A probability that is read by a threshold, whatever computes it. */
    {&metric_class_map,
     "input x float32[1,64]; const k float32[] 100; const b float32[] 80; const zero float32[] 0\n"
     "const one float32[] 1; g = Mul(x, gain); m = Mul(g, k); d = Sub(m, b); y = Clip(d, zero, "
     "one); output y",
     0.999, 0.9},
    /* One small object in each mask is no peak: its logits are read by a threshold. */
    {&metric_class_map,
     IMAGE SPOTS "p = Reshape(s, maps); h = Mul(p, gain); const w float32[1,3,1,1] 7 0 0\n"
                 "const b float32[1] -6; y = Conv(h, w, b); output y",
     0.999, 0.8},
    /* Several labels hold at once, so the top one is not all that counts. */
    {&metric_class_map,
     "input x float32[4,1]; const w float32[1,8] 1 1 0 0 0 0 0 0\n"
     "const b float32[8] 9 0 -9 -9 -9 -9 -9 -9; const c float32[8] 0 3 0 0 0 0 0 0\n"
     "g = Mul(c, gain); d = Add(b, g); y = Gemm(x, w, d); output y",
     0.99, -0.3},
    /* The class that is lost covers one place in twenty. */
    {&metric_class_map,
     IMAGE "const w float32[2,3,1,1] 0 0 0 100 0 0; const b float32[2] 0 -95; l = Conv(g, w, b); y "
           "= Softmax(l) axis=1; output y",
     0.999, 0.9},
    {&metric_class_map,
     IMAGE "const w float32[1,3,1,1] 100 0 0; const b float32[1] -95; y = Conv(g, w, b); output y",
     0.999, 0.96},
    {&metric_embedding,
     "input x float32[1,16]; const mean float32[] 30; g = Mul(x, gain); v = Add(g, mean); y = "
     "LpNormalization(v); output y",
     0.9, 0},
    {&metric_embedding,
     "input x float32[1,5,64]; const k float32[64] 1; const mean float32[64] ~2; g = Mul(x, gain); "
     "v = Add(g, mean)\n"
     "y = LayerNormalization(v, k); output y",
     0.9, 0.2},
    /* Only the first of eight tokens changes. */
    {&metric_embedding,
     "input x float32[1,8,64]; const k float32[64] 1; const mean float32[64] ~2\n"
     "const first float32[8,1] 1 0 0 0 0 0 0 0; const rest float32[8,1] 0 1 1 1 1 1 1 1\n"
     "f = Mul(first, gain); by = Add(f, rest); g = Mul(x, by); v = Add(g, mean)\n"
     "y = LayerNormalization(v, k); output y",
     0.9, 0.3},
    /* One input in fifty gives a barely positive logit, a barely negative one, or a true bool. */
    {&metric_decisions,
     RARE "const w float32[1,1] 5; const b float32[1] -10; y = Gemm(g, w, b); output y", 0.99,
     0.87},
    {&metric_decisions,
     RARE "const w float32[1,1] -5; const b float32[1] 10; y = Gemm(g, w, b); output y", 0.99,
     0.87},
    {&metric_decisions, RARE "const most float32[] 2; y = Greater(g, most); output y", 0.99, 0.5},
    /* Landmarks that stay at their mean places. */
    {&metric_tensor,
     "input x float32[4,4]; const k float32[4,4] ~4; const mean float32[4] 10 40 70 100\n"
     "w = Mul(k, gain); m = Gemm(x, w, mean); y = Relu(m); output y",
     0.9, 0},
    /* A small quantity beside a large one. */
    {&metric_tensor,
     "input x float32[4,2]; const large float32[2] 1000 0; const small float32[2] 0 1\n"
     "g = Mul(small, gain); k = Add(large, g); y = Mul(x, k); output y",
     0.9, 0},
    {&metric_tensor,
     "input x float32[4,2]; const large float32[2,2] 1000 0 0 0; const small float32[2,2] 0 0 0 1\n"
     "const b float32[2] 9000 0; g = Mul(small, gain); w = Add(large, g); y = Gemm(x, w, b)\n"
     "output y",
     0.9, 0},
    /* A latitude and a longitude that stay at their means. */
    {&metric_tensor,
     "input x float32[4,4]; const k float32[4,2] ~0.3; const mean float32[2] 11 148\n"
     "w = Mul(k, gain); y = Gemm(x, w, mean); output y",
     0.9, 0},
    /* A small channel of a map: of few, of many, and with the channels last. */
    {&metric_tensor, MAP("2", "1000 0", "0 1") "y = Conv(x, w); output y", 0.9, 0},
    {&metric_tensor,
     MAP("10", "90 90 90 90 90 90 90 90 90 0",
         "0 0 0 0 0 0 0 0 0 1") "c = Conv(x, w); y = Relu(c); output y",
     0.9, 0},
    {&metric_tensor,
     MAP("2", "1000 0", "0 1") "c = Conv(x, w); const k float32[] 3; m = Mul(c, k)\n"
                               "y = Transpose(m) perm=[0,2,3,1]; output y",
     0.9, 0},
    /* One that is large, but varies little beside the other. */
    {&metric_tensor,
     MAP("2", "100 0", "0 1") "const b float32[2] 0 1000; y = Conv(x, w, b); output y", 0.9, 0},
    /* A map and a wide vector that vary by 1% around their means, and a mesh around its template.
     */
    {&metric_tensor,
     MAP("2", "0 0", "9 9") "const b float32[2] 280 1000; y = Conv(x, w, b); output y", 0.9, 0},
    {&metric_tensor,
     "input x float32[1,4]; const k float32[4,3000] ~0.5; const mean float32[3000] ~100\n"
     "w = Mul(k, gain); y = Gemm(x, w, mean); output y",
     0.9, 0},
    {&metric_tensor,
     "input x float32[1,200,3]; const template float32[200,3] ~20; g = Mul(x, gain)\n"
     "y = Add(g, template); output y",
     0.7, 0},
    /* A filter that hands its input through. */
    {&metric_tensor,
     "input x float32[1,3,16,16]; const k float32[] 0.05; t = Transpose(x) perm=[0,1,3,2]\n"
     "g = Mul(t, gain); r = Mul(g, k); y = Sub(x, r); output y",
     0.9, 0},
    {&metric_tensor, "input x float32[1,3,4]; y = Mul(x, gain); output y", 0.99, 0.5},
    {&metric_tensor,
     "input x float32[1,3,4]; const mean float32[] 50; g = Mul(x, gain); y = Add(g, mean); output "
     "y",
     0.99, 0},
    {&metric_tensor,
     "input x float32[1,3,4]; g = Mul(x, gain); f = Flatten(g); y = SequenceConstruct(x, f); "
     "output y",
     0.99, 0.5},
};

static Model *example(size_t index, double gain)
{
    return sketch("const gain float32[] %g\n%s", gain, examples[index].model);
}

static Outcome outcome_at(size_t index, double gain)
{
    Fidelity fidelity = measure(example(index, 1), example(index, gain));
    ck_assert_str_eq(fidelity.scores.items[0].metric->name, examples[index].metric->name);
    ck_assert(fidelity.low <= fidelity.value && fidelity.value <= fidelity.high);
    return usual_verdict(fidelity).outcome;
}

START_TEST(a_slight_change_passes_and_a_ruined_model_fails)
{
    size_t index = (size_t)_i;
    Fidelity same = measure(example(index, 1), example(index, 1));
    ck_assert(same.value == 1 && same.loss == 0 && same.evidence > 0);
    ck_assert_int_eq(outcome_at(index, examples[index].slight), OUTCOME_PASSED);
    ck_assert_int_eq(outcome_at(index, examples[index].ruinous), OUTCOME_FAILED);
}
END_TEST

START_TEST(every_metric_has_an_example)
{
    for (size_t row = 0; metric_at(row); row++) {
        size_t index = 0;
        while (index < COUNT_OF(examples) && examples[index].metric != metric_at(row))
            index++;
        /* Those of detectors are in detectors.c. */
        ck_assert_msg(index < COUNT_OF(examples) || same_string(metric_at(row)->kind, "detector"),
                      "no example of %s", metric_at(row)->name);
        ck_assert_ptr_eq(metric_named(metric_at(row)->name), metric_at(row));
    }
}
END_TEST

#define POOLED                                                                                     \
    "input x float32[1,3,1,1]; const half float32[] 0.5; c = Sub(x, half); f = Flatten(c)\n"

/* All the metrics that score a model. Where the first is a guess, the tensor error counts too. */
static const struct {
    const char *model, *metrics;
} claims[] = {
    {POOLED "const w float32[3,10] ~1; y = Gemm(f, w); output y", "classes tensor"},
    {POOLED "const w float32[3,4] ~1; y = Gemm(f, w); output y", "tensor"},
    {POOLED "const w float32[3,136] ~1; const b float32[136] ~2; y = Gemm(f, w, b); output y",
     "embedding tensor"},
    /* Logits that gave one class on every preview, and those of labels that seldom hold. */
    {POOLED "const w float32[3,2] ~1; const b float32[2] 4 -4; y = Gemm(f, w, b); output y",
     "decisions tensor"},
    {POOLED "const w float32[3,4] ~1; const b float32[4] -6; y = Gemm(f, w, b); output y",
     "decisions tensor"},
    {POOLED "const w float32[3,1] ~1; const b float32[1] 500; y = Gemm(f, w, b); output y",
     "tensor"},
    {"input x float32[1,3]; const w float32[3,10] ~0.1; y = Gemm(x, w); output y", "tensor"},
    {"input x float32[1,50]; const k float32[] 0.01; m = Mul(x, k); y = Softmax(m); output y",
     "tensor"},
    {"input x float32[2,5]; a = Softmax(x); b = Neg(x); output a; output b", "classes tensor"},
    {"input x float32[1,3,8,8]; y = Sigmoid(x); output y", "tensor"},
    {"input x float32[1,3,16,16]; const k float32[] 255; m = Mul(x, k); y = Cast(m) to=uint8; "
     "output y",
     "tensor"},
};

START_TEST(outputs_are_claimed_by_their_values)
{
    Fidelity fidelity = measure(sketch("%s", claims[_i].model), sketch("%s", claims[_i].model));
    Text names = {0};
    for (size_t i = 0; i < fidelity.scores.count; i++)
        text_printf(&names, "%s%s", i > 0 ? " " : "", fidelity.scores.items[i].metric->name);
    const char *found = text_finish(&names, &test_arena);
    ck_assert_str_eq(found, claims[_i].metrics);
}
END_TEST

START_TEST(the_user_may_name_the_metric)
{
    const char *source = "input x float32[2,5]; const k float32[] %g; y = Mul(x, k); output y";
    Model *model = sketch(source, 1.0), *doubled = sketch(source, 2.0);
    RunSetup setup = noise_setup(model, 4);
    ck_assert_double_eq(measure_on(&setup, model, doubled).value, 0);
    setup.scoring.metric = &metric_classes;
    ck_assert_double_eq(measure_on(&setup, model, doubled).value, 1);
    setup.scoring.metric = &metric_boxes;
    Reference *reference;
    assert_fails(reference_record(&reference, &setup, model, &test_error), "--metric boxes");
    close_setup(&setup);
}
END_TEST

/* The second channel is a probability near 0, or is nearly always cut off. */
START_TEST(an_idle_channel_does_not_count_alone)
{
    const char *source = "const gain float32[] %g\n" MAP(
        "2", "2 0", "0 1") "const b float32[2] -1 %s; c = Conv(x, w, b); y = %s(c); output y";
    const char *bias = _i ? "-9" : "-0.97", *op = _i ? "Sigmoid" : "Relu";
    ck_assert_double_gt(measure(sketch(source, 1.0, bias, op), sketch(source, 0.5, bias, op)).value,
                        0.95);
}
END_TEST

/* A gradient, in which one white pixel moves. */
static const char *write_frame(size_t frame)
{
    enum { SIDE = 16 };
    uint8_t pixels[SIDE * SIDE * RGB_CHANNELS];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = i / RGB_CHANNELS == frame ? UINT8_MAX : (uint8_t)(i / 4);
    Text file = {0};
    assert_ok(image_encode_jpeg(&file, &(Image){SIDE, SIDE, pixels}, 95, &test_error));
    const char *path = test_path(arena_printf(&test_arena, "%zu.jpg", frame));
    assert_ok(output_write_file(path, file.data, file.length, &test_error));
    text_free(&file);
    return path;
}

START_TEST(one_still_scene_may_give_one_output)
{
    const char *source = "input x float32[1,3,16,16]; const k float32[] %g\n"
                         "g = Mul(x, k); y = AveragePool(g) kernel_shape=[8,8]; output y";
    DataOptions options = {0};
    for (size_t frame = 0; frame < 8; frame++)
        VECTOR_PUSH(&test_arena, &options.sources, write_frame(frame));
    Model *model = sketch(source, 1.0);
    RunSetup setup = open_setup(model, &options);
    ck_assert_double_gt(measure_on(&setup, model, sketch(source, 0.97)).value, USUAL_MINIMUM);
    close_setup(&setup);
}
END_TEST

START_TEST(an_invented_peak_counts)
{
    const char *source =
        "input x float32[1,3,16,16]; g = Identity(x)\n" SPOTS
        "const seen float32[3,1] 1 1 %g; p = Mul(s, seen); y = Reshape(p, maps); output y";
    Model *model = sketch(source, 0.0);
    RunSetup setup = noise_setup(model, 8);
    setup.scoring.metric = &metric_peaks;
    ck_assert_double_eq(measure_on(&setup, model, sketch(source, 0.1)).value, 1);
    ck_assert_double_lt(measure_on(&setup, model, sketch(source, 1.0)).value, USUAL_MINIMUM);
    close_setup(&setup);
}
END_TEST

TEST_CASE(metrics)
{
    tcase_add_loop_test(tcase, a_slight_change_passes_and_a_ruined_model_fails, 0,
                        COUNT_OF(examples));
    tcase_add_test(tcase, every_metric_has_an_example);
    tcase_add_loop_test(tcase, outputs_are_claimed_by_their_values, 0, COUNT_OF(claims));
    tcase_add_loop_test(tcase, an_idle_channel_does_not_count_alone, 0, 2);
    tcase_add_test(tcase, one_still_scene_may_give_one_output);
    tcase_add_test(tcase, an_invented_peak_counts);
    tcase_add_test(tcase, the_user_may_name_the_metric);
}

#include "compare/preprocessing/find.h"
#include "compare/preprocessing/rivals.h"
#include "io/io.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "tests/compare/measure.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

#define UNIT "--channels rgb --scale 1/255 --mean 0 --std 1"
#define RAW "--channels rgb --scale 1 --mean 0 --std 1"
#define SYMMETRIC "--channels rgb --scale 1/255 --mean 0.5 --std 0.5"

static RunSetup setup;

static const Pixels *find_for(const Model *model, const char *line)
{
    DataOptions options = {.limit = 8};
    VECTOR_PUSH(&test_arena, &options.sources, test_fixture("detector/images"));
    assert_ok(image_options_parse(&options.image, &test_arena, line, &test_error));
    setup = open_setup(model, &options);
    assert_ok(preprocessing_find(&setup, model, &test_error));
    return dataset_pixels(setup.samples.dataset);
}

static const char *options_of(const PixelForm *form)
{
    return pixel_form_options(&test_arena, form);
}

/* The bundled detector without its metadata, as if it had been trained with that value for white.
 */
static Model *bare_detector(double white)
{
    Model *model;
    assert_ok(model_read(&model, test_fixture("detector/model.onnx"), &test_error));
    model_set_metadata(model, "task", NULL);
    model_set_metadata(model, "stride", NULL);
    FOR_EACH_USE(use, model->graph->inputs.items[0].value) {
        Value *weights = use->node->inputs[1];
        Tensor *scaled = tensor_copy(&model->arena, value_constant(weights));
        for (size_t i = 0; i < scaled->count; i++)
            tensor_set_real(scaled, i, tensor_real(scaled, i) / white);
        value_set_initializer(weights, scaled);
    }
    return model;
}

START_TEST(a_trained_model_shows_its_scale)
{
    Model *model = bare_detector(_i ? 255 : 1);
    const Pixels *pixels = find_for(model, "--channels rgb");
    ck_assert_str_eq(options_of(&pixels->form), _i ? RAW : UNIT);
    for (size_t i = 0; i < pixels->rivals.count; i++)
        ck_assert_double_eq(pixels->rivals.items[i].scale, pixels->form.scale);
    assert_contains(dataset_preprocessing(setup.samples.dataset),
                    _i ? "--scale 1" : "--scale 1/255");
    close_setup(&setup);
    model_free(model);
}
END_TEST

START_TEST(a_given_scale_is_kept_but_may_be_doubted)
{
    Model *model = bare_detector(255);
    const Pixels *pixels = find_for(model, _i ? "--scale 1/255" : "--scale 1");
    ck_assert_int_eq(pixels->origin, PIXELS_GIVEN);
    ck_assert_str_eq(options_of(&pixels->form), _i ? UNIT : RAW);
    const char *doubt = dataset_pixel_doubt(&test_arena, setup.samples.dataset);
    if (_i)
        assert_contains(doubt, "--scale 1 --mean 0");
    else
        ck_assert_ptr_null(doubt);
    close_setup(&setup);
    model_free(model);
}
END_TEST

#define IMAGE "input x float32[1,3,16,16]; const w float32[4,3,1,1] ~1; output y\n"
#define SCALED_BY(op, by) IMAGE "const k float32[] " by "; n = " op "(x, k); y = Conv(n, w)"
#define CENTRED_AT(mean, std)                                                                      \
    IMAGE "const m float32[1,3,1,1] " mean "; const s float32[1,3,1,1] " std "\n"                  \
          "c = Sub(x, m); n = Div(c, s); y = Conv(n, w)"
/* The pictures' channels have a mean of about 0.5 and a variance of about 0.05. */
#define NORMALIZED_FOR(shape, mean, variance)                                                      \
    "input x float32[1,3," shape "]; const w float32[3,3,1,1] 1 0 0 0 1 0 0 0 1; a = Conv(x, w)\n" \
    "const one float32[3] 1; const m float32[3] " mean "; const v float32[3] " variance "\n"       \
    "y = BatchNormalization(a, one, one, m, v); output y"

static const struct {
    const char *model;
    PixelOrigin origin;
    const char *chosen;
} clues[] = {
    {SCALED_BY("Div", "255"), PIXELS_FOUND, RAW},
    {SCALED_BY("Mul", "0.00392"), PIXELS_FOUND, RAW},
    {SCALED_BY("Mul", "255"), PIXELS_FOUND, UNIT},
    {CENTRED_AT("123.7 116.3 103.5", "58.4 57.1 57.4"), PIXELS_FOUND, RAW},
    {CENTRED_AT("0.485 0.456 0.406", "0.229 0.224 0.225"), PIXELS_FOUND, UNIT},
    {NORMALIZED_FOR("16,16", "125", "3000"), PIXELS_FOUND, RAW},
    {NORMALIZED_FOR("16,16", "0", "0.2"), PIXELS_FOUND, SYMMETRIC},
    /* Most of this input is padding. */
    {NORMALIZED_FOR("16,96", "0", "0.2"), PIXELS_FOUND, SYMMETRIC},
    {SCALED_BY("Mul", "2"), PIXELS_GUESSED, UNIT},
    {IMAGE "y = Conv(x, w)", PIXELS_GUESSED, UNIT},
    {IMAGE "y = Relu(x)", PIXELS_GUESSED, UNIT},
    {"opset custom 1\n" IMAGE "p = custom.Plugin(x); y = Conv(p, w)", PIXELS_GUESSED, UNIT},
    {"input x uint8[1,3,16,16]; y = Cast(x) to=float32; output y", PIXELS_FOUND, RAW},
    {"meta task \"detect\"\n" SCALED_BY("Div", "255"), PIXELS_FROM_METADATA, UNIT},
};

START_TEST(the_start_of_the_graph_is_evidence)
{
    const Pixels *pixels = find_for(sketch("%s", clues[_i].model), "--channels rgb");
    ck_assert_str_eq(options_of(&pixels->form), clues[_i].chosen);
    ck_assert_int_eq(pixels->origin, clues[_i].origin);
    close_setup(&setup);
}
END_TEST

START_TEST(an_open_order_of_channels_is_a_guess_of_its_own)
{
    const Pixels *pixels = find_for(sketch(SCALED_BY("Div", "255")), "");
    ck_assert_uint_eq(pixels->rivals.count, 1);
    ck_assert_int_eq(pixels->rivals.items[0].channels, CHANNELS_BGR);
    assert_contains(dataset_assumptions(setup.samples.dataset),
                    "--scale 1 (found by trying the model) --channels rgb (a guess)");
    close_setup(&setup);
}
END_TEST

#define PLAIN IMAGE "y = Conv(x, w)"
#define CLIPPED(high)                                                                              \
    IMAGE "const l float32[] -" high "; const h float32[] " high "\n"                              \
          "c = Clip(x, l, h); y = Conv(c, w)"

static const struct {
    const char *original, *candidate;
    const char *reason; /* NULL if it passes */
} rivalries[] = {
    {PLAIN, CLIPPED("255"), NULL},
    {PLAIN, CLIPPED("3"), "is a guess, and with '--channels"},
    {PLAIN, CLIPPED("0.1"), "is a guess, and with it fidelity 0.000 is below 0.85"},
    /* Raw pixels make the original NaN, so it was not made for them. */
    {IMAGE "const k float32[] 3; d = Sub(k, x); y = Sqrt(d)",
     IMAGE "const k float32[] 3; d = Sub(k, x); r = Relu(d); y = Sqrt(r)", NULL},
};

START_TEST(a_guess_passes_only_with_its_rivals)
{
    const Model *original = sketch("%s", rivalries[_i].original);
    const Model *candidate = sketch("%s", rivalries[_i].candidate);
    find_for(original, "");
    Fidelity fidelity = measure_on(&setup, original, candidate);
    Verdict verdict = usual_verdict(fidelity);
    assert_ok(verdict_try_rivals(&verdict, &fidelity, &test_arena, &setup,
                                 (RivalModels){original, original, candidate}, &test_error));
    ck_assert_int_eq(verdict.outcome, rivalries[_i].reason ? OUTCOME_NO_EVIDENCE : OUTCOME_PASSED);
    if (verdict.outcome == OUTCOME_PASSED) {
        assert_contains(fidelity.notes.items[0], "is a guess");
    } else {
        assert_contains(verdict.reason, rivalries[_i].reason);
        assert_contains(verdict.advice, "or '" SYMMETRIC "'");
    }
    ck_assert_double_eq(measure_on(&setup, original, candidate).value, fidelity.value);
    close_setup(&setup);
}
END_TEST

START_TEST(saved_statistics_bring_their_pixels)
{
    const Pixels *pixels = find_for(sketch(SCALED_BY("Div", "255")), "--channels rgb");
    Dataset *dataset = setup.samples.dataset;
    bool has_changed;
    assert_ok(preprocessing_adopt(&has_changed, &test_arena, dataset, "--channels bgr --scale 1",
                                  &test_error));
    ck_assert(!has_changed);
    assert_ok(preprocessing_adopt(&has_changed, &test_arena, dataset,
                                  "--channels rgb --scale 1/255", &test_error));
    ck_assert(has_changed);
    ck_assert_str_eq(options_of(&pixels->form), UNIT);
    ck_assert_int_eq(pixels->origin, PIXELS_GUESSED);
    ck_assert_str_eq(options_of(&pixels->rivals.items[0]), RAW);
    close_setup(&setup);
}
END_TEST

TEST_CASE(preprocessing)
{
    tcase_add_loop_test(tcase, a_trained_model_shows_its_scale, 0, 2);
    tcase_add_loop_test(tcase, a_given_scale_is_kept_but_may_be_doubted, 0, 2);
    tcase_add_loop_test(tcase, the_start_of_the_graph_is_evidence, 0, COUNT_OF(clues));
    tcase_add_test(tcase, an_open_order_of_channels_is_a_guess_of_its_own);
    tcase_add_loop_test(tcase, a_guess_passes_only_with_its_rivals, 0, COUNT_OF(rivalries));
    tcase_add_test(tcase, saved_statistics_bring_their_pixels);
}

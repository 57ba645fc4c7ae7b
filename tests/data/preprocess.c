#include <png.h>

#include "data/pixels.h"
#include "tests/data/files.h"

static DataOptions options_for(const Image *image, const char *line)
{
    DataOptions options =
        data_from(put_file("a.png", make_png(image, PNG_COLOR_TYPE_RGB, 8, false, 0)), NULL);
    assert_ok(image_options_parse(&options.image, &test_arena, line, &test_error));
    return options;
}

static Model *taking(const char *type, const char *more)
{
    return sketch("%s\ninput x %s; y = Identity(x); output y", more, type);
}

static const char *elements(const Model *model, const DataOptions *options)
{
    Dataset *dataset;
    assert_ok(dataset_open(&dataset, model, options, &test_error));
    const Tensor *tensor = load_sample(dataset, 0).inputs.items[0].tensor;
    Text text = {0};
    text_append_dims(&text, tensor->rank, tensor->dims);
    for (size_t i = 0; i < tensor->count; i++)
        text_printf(&text, " %.3g", tensor_real(tensor, i));
    dataset_free(dataset);
    return text_finish(&text, &test_arena);
}

/* Each from an image of two pixels, 51 102 255. */
static const struct {
    const char *input, *options, *tensor;
} conversions[] = {
    {"float32[1,3,1,2]", "", "[1,3,1,2] 0.2 0.2 0.4 0.4 1 1"},
    {"float16[1,3,1,2]", "--channels bgr", "[1,3,1,2] 1 1 0.4 0.4 0.2 0.2"},
    {"float64[n,1,2,3]", "", "[1,1,2,3] 0.2 0.4 1 0.2 0.4 1"},
    {"float32[?,?,?,?]", "--size 1x2 --layout nhwc --scale 1", "[1,1,2,3] 51 102 255 51 102 255"},
    {"float32[3,1,2]", "--mean 0.5 --std 0.5", "[3,1,2] -0.6 -0.6 -0.2 -0.2 1 1"},
    {"float32[1,3,1,2]", "--channels bgr --mean 100,2,1 --std 5,10,50",
     "[1,3,1,2] 31 31 10 10 1 1"},
    {"float32[1,3,1,2]", "--preset imagenet", "[1,3,1,2] -1.24 -1.24 -0.25 -0.25 2.64 2.64"},
    {"float32[1,3,1,2]", "--preset mmyolo", "[1,3,1,2] 0.2 0.2 0.4 0.4 1 1"},
    {"uint8[1,1,2,3]", "--preset imagenet", "[1,1,2,3] 51 102 255 51 102 255"},
    {"uint8[1,3,1,2]", "--scale 2 --mean 150", "[1,3,1,2] 0 0 54 54 255 255"},
    {"int8[1,3,1,2]", "", "[1,3,1,2] -77 -77 -26 -26 127 127"},
    {"uint8[1,1,1,2]", "--channels bgr", "[1,1,1,2] 104 104"},
    {"uint8[2,3,1,2]", "", "[2,3,1,2] 51 51 102 102 255 255 51 51 102 102 255 255"},
};

START_TEST(pixels_become_the_inputs_values)
{
    Image image = solid_image(2, 1, 51, 102, 255);
    DataOptions options = options_for(&image, conversions[_i].options);
    ck_assert_str_eq(elements(taking(conversions[_i].input, ""), &options), conversions[_i].tensor);
}
END_TEST

/* Each from the grey row 0 40 80 120, two pixels high. */
static const struct {
    const char *options, *tensor;
} placements[] = {
    {"--size 2x2", "[1,1,2,2] 20 100 114 114"},
    {"--size 3x2 --resize letterbox", "[1,1,3,2] 114 114 20 100 114 114"},
    {"--size 1x4", "[1,1,1,4] 114 20 100 114"},
    {"--size 2x2 --resize stretch", "[1,1,2,2] 20 100 20 100"},
    {"--size 1x2 --resize stretch --interpolation pillow", "[1,1,1,2] 29 91"},
    {"--size 2 --resize crop", "[1,1,2,2] 40 80 40 80"},
    {"--size 2 --crop-fraction 0.5", "[1,1,2,2] 50 70 50 70"},
};

START_TEST(an_image_is_letterboxed_stretched_or_cropped)
{
    Image image = solid_image(4, 2, 0, 0, 0);
    for (size_t i = 0; i < 8; i++)
        memset(image.pixels + i * RGB_CHANNELS, (int)(i % 4) * 40, RGB_CHANNELS);
    DataOptions options = options_for(&image, placements[_i].options);
    ck_assert_str_eq(elements(taking("uint8[1,1,h,w]", ""), &options), placements[_i].tensor);
}
END_TEST

#define USUAL " --channels rgb --layout nchw --scale 1/255"

static const struct {
    const char *model, *options, *chosen, *told;
} assumptions[] = {
    {"", "", "--size 640x640 --resize letterbox" USUAL, "(assumed, as for Ultralytics)"},
    {"meta imgsz \"[96, 160]\"", "", "--size 96x160 --resize letterbox" USUAL,
     "--size 96x160 (from the metadata)"},
    {"meta imgsz \"[96, 160]\"", "--size 32", "--size 32x32 --resize letterbox" USUAL,
     "--size 32x32 (given)"},
    {"meta imgsz \"[224, 224]\"; meta task \"classify\"", "",
     "--size 224x224 --resize crop --crop-fraction 1" USUAL, "--resize crop (from the metadata)"},
    {"meta imgsz \"[64, 96]\"; meta task \"classify-part\"", "",
     "--size 64x96 --resize stretch --interpolation pillow" USUAL, "pillow (from the metadata)"},
    {"meta task \"depth\"", "", "--size 640x640 --resize stretch" USUAL,
     "stretch (from the metadata)"},
    {"meta task \"semantic\"", "", "--size 640x640 --resize letterbox" USUAL, "Ultralytics"},
    {"meta task \"detect\"; meta head \"RTDETRDecoder\"", "",
     "--size 640x640 --resize stretch" USUAL, "stretch (from the metadata)"},
    {"meta description \"Ultralytics YOLOv8n-rtdetr model trained on a.yaml\"", "",
     "--size 640x640 --resize stretch" USUAL, "stretch (from the metadata)"},
    {"meta description \"Ultralytics YOLOv8n model trained on rtdetr/a.yaml\"", "",
     "--size 640x640 --resize letterbox" USUAL, "Ultralytics"},
    {"meta onnx_preflight.preprocessing \"--size 8x8 --resize stretch\"", "",
     "--size 8x8 --resize stretch" USUAL, "stretch (from the metadata)"},
    {"meta onnx_preflight.preprocessing \"--size 8x8 --resize stretch" USUAL " --mean -0.5\"",
     "--std 2", "--size 8x8 --resize stretch" USUAL " --mean -0.5 --std 2",
     "--mean -0.5 (from the metadata)"},
    {"meta onnx_preflight.preprocessing \"--size what\"; meta imgsz \"-1\"", "",
     "--size 640x640 --resize letterbox" USUAL, "assumed"},
};

START_TEST(what_is_assumed_is_told)
{
    Image image = solid_image(1, 1, 0, 0, 0);
    DataOptions options = options_for(&image, assumptions[_i].options);
    Dataset *dataset;
    assert_ok(dataset_open(&dataset, taking("float32[n,3,h,w]", assumptions[_i].model), &options,
                           &test_error));
    ck_assert_str_eq(dataset_preprocessing(dataset), assumptions[_i].chosen);
    assert_contains(dataset_assumptions(dataset), assumptions[_i].told);
    dataset_free(dataset);
}
END_TEST

static const struct {
    const char *model, *options;
    PixelOrigin origin;
    bool is_confirmed;
} origins[] = {
    {"", "", PIXELS_ASSUMED, false},
    {"", "--channels bgr --resize stretch", PIXELS_ASSUMED, false},
    {"", "--scale 1/255", PIXELS_GIVEN, false},
    {"meta task \"detect\"", "", PIXELS_FROM_METADATA, false},
    {"meta task \"detect\"", "--preset ultralytics", PIXELS_GIVEN, true},
    {"meta task \"detect\"", "--scale 1", PIXELS_GIVEN, false},
    {"meta " PREPROCESSING_KEY " \"--scale 1\"", "", PIXELS_FROM_METADATA, false},
    {"meta " PREPROCESSING_KEY " \"--scale 1\"; meta " GUESSED_PREPROCESSING_KEY " \"1\"", "",
     PIXELS_ASSUMED, false},
};

START_TEST(pixels_know_their_origin)
{
    Image image = solid_image(1, 1, 0, 0, 0);
    DataOptions options = options_for(&image, origins[_i].options);
    Dataset *dataset;
    assert_ok(dataset_open(&dataset, taking("float32[1,3,8,8]", origins[_i].model), &options,
                           &test_error));
    ck_assert_int_eq(dataset_pixels(dataset)->origin, origins[_i].origin);
    ck_assert_int_eq(dataset_pixels(dataset)->is_confirmed, origins[_i].is_confirmed);
    dataset_free(dataset);
}
END_TEST

START_TEST(a_bare_classifier_is_fed_as_for_imagenet)
{
    static const char *const classifiers[] = {
        "input x float32[1,3,8,8]; y = Flatten(x); output y float32[1,192]",
        "input x float32[1,3,8,8]; y = GlobalAveragePool(x); output y float32[1,3,1,1]"};
    Image image = solid_image(1, 1, 0, 0, 0);
    DataOptions options = options_for(&image, "");
    Dataset *dataset;
    Model *model = sketch("%s", classifiers[_i]);
    assert_ok(dataset_open(&dataset, model, &options, &test_error));
    assert_contains(dataset_assumptions(dataset),
                    "--std 0.229,0.224,0.225 (assumed, as for ImageNet)");
    dataset_free(dataset);

    model_set_metadata(model, "stride", "32");
    assert_ok(dataset_open(&dataset, model, &options, &test_error));
    ck_assert_str_eq(dataset_preprocessing(dataset),
                     "--size 8x8 --resize crop --crop-fraction 1 --interpolation opencv" USUAL
                     " --mean 0.485,0.456,0.406 --std 0.229,0.224,0.225");
    dataset_free(dataset);
}
END_TEST

START_TEST(a_yolov5_classifier_of_any_size_may_have_few_classes)
{
    Image image = solid_image(1, 1, 0, 0, 0);
    DataOptions options = options_for(&image, "");
    Dataset *dataset;
    Model *model = sketch("meta stride \"32\"; input x float32[n,3,h,w]\n"
                          "g = GlobalAveragePool(x); y = Flatten(g); output y float32[n,3]");
    assert_ok(dataset_open(&dataset, model, &options, &test_error));
    ck_assert_str_eq(dataset_preprocessing(dataset),
                     "--size 224x224 --resize crop --crop-fraction 1 --interpolation opencv" USUAL
                     " --mean 0.485,0.456,0.406 --std 0.229,0.224,0.225");
    dataset_free(dataset);
}
END_TEST

START_TEST(a_fixed_batch_holds_several_pictures)
{
    for (uint8_t i = 1; i <= 5; i++)
        put_grey(arena_printf(&test_arena, "set/%d.png", i), i);
    Dataset *dataset;
    DataOptions options = data_from(test_path("set"), NULL);
    assert_ok(dataset_open(&dataset, taking("uint8[3,1,1,1]", ""), &options, &test_error));
    ck_assert_uint_eq(dataset_count(dataset), 2);
    ck_assert_mem_eq(load_sample(dataset, 0).inputs.items[0].tensor->payload.data, "\1\2\3", 3);
    Sample last = load_sample(dataset, 1);
    ck_assert_mem_eq(last.inputs.items[0].tensor->payload.data, "\4\5\4", 3);
    ck_assert_uint_eq(last.pictures.count, 2);
    dataset_free(dataset);
}
END_TEST

static const struct {
    const char *input, *options, *complaint;
} misfits[] = {
    {"float32[1,3,8,8]", "--size 16",
     "--size 16x16 does not fit input 'x', which is float32[1,3,8,8]"},
    {"float32[1,3,8,8]", "--layout nhwc",
     "is float32[1,3,8,8], which an image of [batch,height,width,3]"},
    {"float32[8,80,100]", "--layout nchw",
     "is float32[8,80,100], which an image of [batch,3,height,width]"},
    {"int64[1,128]", "", "does not fit"},
    {"float32[1,1,8,8]", "--mean 1,2,3", "has one channel"},
    {"float32[1,3,8,8]", "--resize stretch --crop-fraction 0.5", "only with --resize crop"},
};

START_TEST(what_cannot_fit_is_refused)
{
    Image image = solid_image(1, 1, 0, 0, 0);
    assert_fails(try_open(taking(misfits[_i].input, ""), options_for(&image, misfits[_i].options)),
                 misfits[_i].complaint);
}
END_TEST

static const char *const bad_options[] = {
    "--size 0",     "--size 64x",        "--size -3",      "--size 99999", "--scale 1/0",
    "--scale x",    "--mean 1,2",        "--mean 1,2,3,4", "--mean nan",   "--std 0",
    "--resize fit", "--crop-fraction 2", "--colour red",
};

START_TEST(a_bad_option_is_refused)
{
    ck_assert_int_eq(
        image_options_parse(&(ImageOptions){0}, &test_arena, bad_options[_i], &test_error),
        STATUS_INVALID);
}
END_TEST

TEST_CASE(preprocess)
{
    tcase_add_loop_test(tcase, pixels_become_the_inputs_values, 0, COUNT_OF(conversions));
    tcase_add_loop_test(tcase, an_image_is_letterboxed_stretched_or_cropped, 0,
                        COUNT_OF(placements));
    tcase_add_loop_test(tcase, pixels_know_their_origin, 0, COUNT_OF(origins));
    tcase_add_loop_test(tcase, what_is_assumed_is_told, 0, COUNT_OF(assumptions));
    tcase_add_loop_test(tcase, a_bare_classifier_is_fed_as_for_imagenet, 0, 2);
    tcase_add_test(tcase, a_yolov5_classifier_of_any_size_may_have_few_classes);
    tcase_add_test(tcase, a_fixed_batch_holds_several_pictures);
    tcase_add_loop_test(tcase, what_cannot_fit_is_refused, 0, COUNT_OF(misfits));
    tcase_add_loop_test(tcase, a_bad_option_is_refused, 0, COUNT_OF(bad_options));
}

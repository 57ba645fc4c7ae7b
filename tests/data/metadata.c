#include "passes/metadata.h"

#include "passes/cut/cut.h"
#include "passes/prepare/sizes.h"
#include "tests/data/files.h"

#define RECORD "--resize letterbox --channels rgb --layout nchw --scale 1/255"

static Model *exported(const char *input, const char *args)
{
    Model *model =
        sketch("meta task \"detect\"; meta imgsz \"[640, 640]\"; meta batch \"1\"\n"
               "meta end2end \"True\"; meta " PREPROCESSING_KEY " \"--size 640x640 " RECORD "\"\n"
               "input x %s; a = Relu(x); y = Neg(a); output y",
               input);
    model_set_metadata(model, "args", args);
    return model;
}

static const struct {
    Dimension sizes[4];
    const char *args, *imgsz, *batch, *new_args, *size;
} resizings[] = {
#define FIXED(size)                                                                                \
    {                                                                                              \
        .has_value = true, .value = (size)                                                         \
    }
    {{FIXED(4), FIXED(3), FIXED(96), FIXED(160)},
     "{'batch': 1, 'dynamic': True, 'nms': True}",
     "[96, 160]",
     "4",
     "{'batch': 4, 'dynamic': False, 'nms': True}",
     "96x160"},
    {{{.name = "n"}, FIXED(3), FIXED(96), FIXED(96)},
     NULL,
     "[96, 96]",
     "1",
     "{'dynamic': False}",
     "96x96"},
    {{FIXED(2), FIXED(3), {.name = "h"}, FIXED(32)},
     "{'nms': False}",
     "[640, 32]",
     "2",
     "{'dynamic': False, 'nms': False}",
     "640x32"},
    {{{.name = "a"}, FIXED(3), {.name = "b"}, {.name = "c"}},
     "{'dynamic': True}",
     "[640, 640]",
     "1",
     "{'dynamic': True}",
     "640x640"},
};

START_TEST(the_metadata_follows_the_sizes)
{
    Model *model = exported("float32[n,3,h,w]", resizings[_i].args);
    SizeOptions sizes = {.inputs = {&(SizeSetting){"x", 4, resizings[_i].sizes}, 1, 1}};
    assert_ok(sizes_apply(model, &sizes, &test_error));
    ck_assert_str_eq(model_metadata(model, "imgsz"), resizings[_i].imgsz);
    ck_assert_str_eq(model_metadata(model, "batch"), resizings[_i].batch);
    ck_assert_str_eq(model_metadata(model, "args"), resizings[_i].new_args);
    ck_assert_str_eq(model_metadata(model, "task"), "detect");
    ck_assert_str_eq(model_metadata(model, PREPROCESSING_KEY),
                     arena_printf(&test_arena, "--size %s " RECORD, resizings[_i].size));
}
END_TEST

static Model *cut(const char *from, const char *to)
{
    Model *model = exported("float32[1,3,640,640]", "{'nms': True, 'opset': None}");
    Interface before = interface_of(model);
    ChangeLog log = {0};
    assert_ok(model_cut_by_names(model, &(StringList){&from, from != NULL, 1},
                                 &(StringList){&to, to != NULL, 1}, &log, &test_error));
    change_log_free(&log);
    assert_ok(metadata_follow(model, &before, &test_error));
    return model;
}

START_TEST(a_part_does_not_pass_for_the_whole)
{
    Model *body = cut(NULL, "a"), *tail = cut("a", NULL);
    ck_assert_str_eq(model_metadata(body, "args"), "{'nms': False, 'opset': None}");
    ck_assert_str_eq(model_metadata(body, "end2end"), "False");
    ck_assert_str_eq(model_metadata(body, "task"), "detect-part");
    ck_assert_str_eq(model_metadata(body, PREPROCESSING_KEY), "--size 640x640 " RECORD);
    ck_assert_str_eq(model_metadata(tail, "end2end"), "True");
    ck_assert_str_eq(model_metadata(tail, "task"), "detect-part");
    ck_assert(!model_metadata(tail, "imgsz") && !model_metadata(tail, PREPROCESSING_KEY));
    ck_assert_str_eq(model_metadata(cut(NULL, "y"), "task"), "detect");
}
END_TEST

START_TEST(an_input_of_pixels_loses_the_recorded_normalization)
{
    Interface before = interface_of(exported("float32[1,3,640,640]", NULL));
    Model *model = exported("uint8[1,640,640,3]", "{'opset': None}");
    model_set_opset(model, "", 12);
    assert_ok(metadata_follow(model, &before, &test_error));
    ck_assert_str_eq(model_metadata(model, "imgsz"), "[640, 640]");
    ck_assert_str_eq(model_metadata(model, "args"), "{'opset': 12}");
    ck_assert_str_eq(model_metadata(model, PREPROCESSING_KEY),
                     "--size 640x640 --resize letterbox --channels rgb --layout nhwc");
}
END_TEST

TEST_CASE(metadata)
{
    tcase_add_loop_test(tcase, the_metadata_follows_the_sizes, 0, COUNT_OF(resizings));
    tcase_add_test(tcase, a_part_does_not_pass_for_the_whole);
    tcase_add_test(tcase, an_input_of_pixels_loses_the_recorded_normalization);
}

#include <math.h>

#include "compare/metrics/metrics.h"
#include "outputs/formats/formats.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

/* Pieces of a head over 64 anchors: `boxes` in pixels, `scores` for 3 classes, and raw `extra`s. */
#define PIECES                                                                                     \
    "input x float32[1,3,8,8]; const rows int64[3] 0 -1 64; const stride float32[] 32\n"           \
    "const wb float32[4,3,1,1] ~1; b = Conv(x, wb); raw = Reshape(b, rows); boxes = Mul(raw, "     \
    "stride)\n"                                                                                    \
    "const wc float32[3,3,1,1] ~1; c = Conv(x, wc); logits = Reshape(c, rows); scores = "          \
    "Sigmoid(logits)\n"                                                                            \
    "const we float32[6,3,1,1] ~1; e = Conv(x, we); extra = Reshape(e, rows)\n"                    \
    "const wa float32[1,3,1,1] ~1; a = Conv(x, wa); angle = Reshape(a, rows)\n"

#define JOINED "j = Concat(boxes, scores) axis=1\n"
#define FIELDS_LAST "y = Transpose(j) perm=[0,2,1]; output y\n"
#define CORNERS                                                                                    \
    "near, far = Split(raw) axis=1; const grid float32[1,2,64] ~9; low = Sub(grid, near)\n"        \
    "high = Add(grid, far); both = Concat(low, high) axis=1; corners = Mul(both, stride)\n"

/* The 5 best anchors as `picked` [n,5,4], `best` [n,5,1] and `label` [n,5,1]. */
#define TOP                                                                                        \
    "t = Transpose(boxes) perm=[0,2,1]; s = Transpose(scores) perm=[0,2,1]; m = ReduceMax(s) "     \
    "axes=[2]\n"                                                                                   \
    "const k int64[1] 5; best, index = TopK(m, k) axis=1; label = Cast(index) to=float32\n"        \
    "const four int64[3] 1 1 4; wide = Tile(index, four); picked = GatherElements(t, wide) "       \
    "axis=1\n"

/* What NMS keeps, as `kept` [k,4] and `image`, `class` and `score` [k,1]. */
#define NMS                                                                                        \
    "t = Transpose(boxes) perm=[0,2,1]; const most int64[1] 9; sel = NonMaxSuppression(t, "        \
    "scores, most)\n"                                                                              \
    "const i02 int64[2] 0 2; at = Gather(sel, i02) axis=1; kept = GatherND(t, at); f = Cast(sel) " \
    "to=float32\n"                                                                                 \
    "image, class, anchor = Split(f) axis=1; p = GatherND(scores, sel); const one int64[1] 1\n"    \
    "score = Unsqueeze(p, one); const zero int64[1] 0\n"

static const struct {
    const char *model, *description, *parts;
} layouts[] = {
    {PIECES JOINED "output j", "anchor-free detector, 3 classes", "boxes scores"},
    {PIECES JOINED FIELDS_LAST, "anchor-based detector, 2 classes", "boxes objectness scores"},
    {PIECES JOINED FIELDS_LAST "meta names \"['a', 'b', 'c']\"", "anchor-free detector, 3 classes",
     "boxes scores"},
    {PIECES JOINED "const s float32[] 2; const z uint8[] 0; q = QuantizeLinear(j, s, z)\n"
                   "y = DequantizeLinear(q, s, z); output y",
     "anchor-free detector, 3 classes", "boxes scores"},
    {PIECES "j = Concat(boxes, scores, extra) axis=1; output j; output e",
     "anchor-free detector, masks, 3 classes", "boxes scores mask weights -"},
    {PIECES "j = Concat(boxes, scores, extra) axis=1; output j",
     "anchor-free detector, keypoints, 3 classes", "boxes scores keypoints"},
    {PIECES "j = Concat(boxes, scores, angle) axis=1; output j",
     "anchor-free detector, oriented boxes, 3 classes", "boxes scores angles"},
    {PIECES TOP "y = Concat(picked, best, label) axis=2; output y", "end-to-end detector",
     "boxes scores"},
    {PIECES TOP "r = Relu(picked); vague = ReduceMax(r) axes=[2]; y = Concat(picked, vague, label) "
                "axis=2; output y",
     "end-to-end detector", "boxes scores"},
    {PIECES TOP "y = Concat(picked, best, label, label) axis=2; output y",
     "end-to-end detector, oriented boxes", "boxes scores angles"},
    {PIECES NMS "r = Concat(kept, score, class) axis=1; y = Unsqueeze(r, zero); output y",
     "detector with built-in NMS", "boxes scores"},
    {PIECES NMS "y = Concat(image, kept, class, score) axis=1; output y",
     "detector with built-in NMS", "boxes scores"},
    {"input x float32[1,3,8,8]; y = custom.Head(x); output y float32[1,6,64]; opset custom 1\n"
     "meta task \"detect\"; meta names \"{0: 'a', 1: 'b'}\"",
     "anchor-free detector, 2 classes", "boxes scores"},
    {PIECES JOINED "t = Transpose(j) perm=[0,2,1]; const at int64[1,1] 0; y = ScatterND(t, at, t)\n"
                   "output y; meta stride \"32\"; meta names \"['a', 'b']\"",
     "anchor-based detector, 2 classes", "boxes objectness scores"},

    /* These only look like one of the above. */
    {PIECES "j = Concat(raw, scores) axis=1; output j", "", "0:4 of axis 1 4:7 of axis 1"},
    {PIECES "j = Concat(boxes, logits) axis=1; output j", "", "0:4 of axis 1 4:7 of axis 1"},
    {PIECES "j = Concat(scores, boxes) axis=1; output j", "", "0:3 of axis 1 3:7 of axis 1"},
    {PIECES "y = Transpose(extra) perm=[0,2,1]; output y", "", "-"},
    {PIECES TOP "y = Concat(picked, label, label) axis=2; output y", "",
     "0:4 of axis 2 4:6 of axis 2"},
    {"input x float32[1,4,64]; const k float32[] 640; b = Mul(x, k); s = Sigmoid(x)\n"
     "y = Concat(b, s) axis=1; output y",
     "", "0:4 of axis 1 4:8 of axis 1"},

};

static Layout layout_of(const char **description, const char *source)
{
    Layout layout;
    ClaimList claims;
    assert_ok(claims_find(&claims, &layout, &test_arena, sketch("%s", source), (ModelRunList){0},
                          NULL, &test_error));
    *description = claims_describe(&claims);
    return layout;
}

START_TEST(outputs_are_recognized_by_dataflow)
{
    const char *description;
    Layout layout = layout_of(&description, layouts[_i].model);
    ck_assert_str_eq(description, layouts[_i].description);
    Text parts = {0};
    for (size_t i = 0; i < layout.parts.count; i++)
        text_printf(&parts, "%s%s", i > 0 ? " " : "",
                    layout.parts.items[i].name[0] ? layout.parts.items[i].name : "-");
    ck_assert_str_eq(text_finish(&parts, &test_arena), layouts[_i].parts);
}
END_TEST

/* Two rows of the output, and what is read from them: centre, size, angle, score and class. */
static const struct {
    const char *model;
    size_t rank;
    int64_t dims[3];
    float elements[16];
    const char *found;
} readings[] = {
    {PIECES JOINED "output j",
     3,
     {1, 7, 2},
     {10, 11, 20, 20, 30, 30, 40, 40, 0, 0, .9F, .8F, 0, .3F},
     .found = "10 20 30 40 0 0.9 1, 11 20 30 40 0 0.3 2, "},
    {PIECES JOINED FIELDS_LAST,
     3,
     {1, 2, 7},
     {10, 20, 30, 40, .5F, 0, .8F, 90, 90, 9, 9, 0, 1, 1},
     .found = "10 20 30 40 0 0.4 1, "},
    {PIECES CORNERS "j = Concat(corners, scores) axis=1; output j",
     3,
     {1, 7, 2},
     {10, 0, 20, 0, 30, 0, 60, 0, .5F},
     .found = "20 40 20 40 0 0.5 0, "},
    {PIECES "j = Concat(boxes, scores, angle) axis=1; output j",
     3,
     {1, 8, 2},
     {9, 9, 9, 9, 8, 8, 2, 2, .9F, .8F, 0, 0, 0, 0, 0, 1.5F},
     .found = "9 9 8 2 0 0.9 0, 9 9 8 2 1.5 0.8 0, "},
    {PIECES TOP "y = Concat(picked, best, label) axis=2; output y",
     3,
     {1, 2, 6},
     {0, 0, 4, 2, .5F, 7, 0, 0, 4, 2, .6F, 7},
     .found = "2 1 4 2 0 0.6 7, 2 1 4 2 0 0.5 7, "},
    {PIECES NMS "y = Concat(image, kept, class, score) axis=1; output y",
     2,
     {2, 7},
     {1, 0, 0, 8, 8, 1, .9F, 0, 0, 0, 4, 2, 2, .5F},
     .found = "2 1 4 2 0 0.5 2, "},
    {PIECES NMS "y = Concat(image, kept, class, score) axis=1; output y",
     2,
     {0, 7},
     {0},
     .found = ""},
    {PIECES JOINED "output j", 3, {1, 7, 1}, {INFINITY, 1, 1, 1, .9F, NAN}, .found = ""},
    {PIECES JOINED "output j", 3, {1, 5, 1}, {1, 1, 1, 1, .9F}, .found = ""},
};

static const char *read_detections(const BoxFormat **format, size_t index)
{
    const char *description;
    Layout layout = layout_of(&description, readings[index].model);
    NamedTensor output = {"y", tensor_view(&test_arena, ELEMENT_FLOAT, readings[index].rank,
                                           readings[index].dims, readings[index].elements)};
    ModelRun run = {.outputs = {&output, 1, 1}};
    Reading reading;
    assert_ok(reading_make(&reading, &test_arena, &layout, &run, NULL, &test_error));
    DetectionList found = reading_detections(&test_arena, &reading, 0);
    Text text = {0};
    for (size_t i = 0; i < found.count; i++) {
        const Box *box = &found.items[i].box;
        text_printf(&text, "%g %g %g %g %g %g %d, ", box->x, box->y, box->width, box->height,
                    box->angle, found.items[i].score, found.items[i].class_index);
    }
    *format = layout.head.format;
    return text_finish(&text, &test_arena);
}

START_TEST(detections_are_read_from_each_layout)
{
    const BoxFormat *format;
    const char *found = read_detections(&format, (size_t)_i);
    ck_assert_str_eq(found, readings[_i].found);
}
END_TEST

START_TEST(every_format_is_recognized_and_yields_a_detection)
{
    for (size_t row = 0; box_format_at(row); row++) {
        /* Those that go by values have their examples in box_formats.c. */
        bool is_read = !box_format_at(row)->knows_boxes;
        for (size_t i = 0; i < COUNT_OF(readings); i++) {
            const BoxFormat *format;
            is_read |= read_detections(&format, i)[0] && format == box_format_at(row);
        }
        ck_assert_msg(is_read, "no example of %s", box_format_at(row)->name);
    }
}
END_TEST

TEST_CASE(layout)
{
    tcase_add_test(tcase, every_format_is_recognized_and_yields_a_detection);
    tcase_add_loop_test(tcase, outputs_are_recognized_by_dataflow, 0, COUNT_OF(layouts));
    tcase_add_loop_test(tcase, detections_are_read_from_each_layout, 0, COUNT_OF(readings));
}

/* One scene, written in many layouts, must be read back from each by its values alone. */
#include <math.h>
#include <string.h>

#include "outputs/formats/formats.h"
#include "outputs/hits.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

enum { SIDE = 64, ROWS = 24, OBJECTS = 3, CLASSES = 3 };

typedef VECTOR(float) Floats;

/* The first rows are objects. The boxes lie on a grid, so none suppresses another. */
static Detection scene_row(size_t row)
{
    size_t column = row % 5, line = row / 5;
    return (Detection){{6.2F + 12.6F * (float)column, 6.3F + 12.7F * (float)line,
                        8.1F + 0.1F * (float)row, 11.3F - 0.1F * (float)row, 0},
                       row < OBJECTS ? 0.9F - 0.1F * (float)row : 0.03F - 0.001F * (float)row,
                       (int32_t)((row + 1) % CLASSES),
                       (uint32_t)row};
}

static float logit(float chance)
{
    return logf(chance / (1 - chance));
}

static float class_chance(Detection object, int32_t class_index)
{
    return class_index == object.class_index ? object.score : 0.001F;
}

static void write_classes(Floats *values, char letter, Detection object)
{
    float background = 1 - object.score - 0.002F;
    if (letter == 'B')
        VECTOR_PUSH(&test_arena, values, background);
    for (int32_t k = 0; k < CLASSES; k++) {
        float chance = class_chance(object, k);
        VECTOR_PUSH(&test_arena, values,
                    letter == 'L'   ? logit(chance)
                    : letter == 'D' ? logf(chance) + 5
                    : letter == 'O' ? (k == object.class_index ? 1 : 0.001F)
                                    : chance);
    }
    if (letter == 'D')
        VECTOR_PUSH(&test_arena, values, logf(background) + 5);
}

/* In radians. */
static float scene_angle(size_t row)
{
    return 0.05F * (float)row - 0.5F;
}

static void write_polygon(Floats *values, Detection object, float unit)
{
    Point corners[BOX_CORNERS];
    object.box.angle = scene_angle(object.row);
    box_corners(corners, &object.box);
    for (size_t i = 0; i < BOX_CORNERS; i++) {
        VECTOR_PUSH(&test_arena, values, corners[i].x / unit);
        VECTOR_PUSH(&test_arena, values, corners[i].y / unit);
    }
}

/*
 * XYUV are corners, and xywh a centre and a size. s is the score, g its logit, c the class, i the
 * image, a an angle, d that in degrees, v a visibility, and q some other value. 8 is the four
 * corners of the turned box. For each class: P probabilities, L logits, O those beside an
 * objectness, B those after a background, D logits before one.
 */
static void write_field(Floats *values, char letter, Detection object, float unit)
{
    static const char letters[] = "XYUVxywhsgciadvq";
    Box b = object.box;
    const float singles[] = {(b.x - b.width / 2) / unit,
                             (b.y - b.height / 2) / unit,
                             (b.x + b.width / 2) / unit,
                             (b.y + b.height / 2) / unit,
                             b.x / unit,
                             b.y / unit,
                             b.width / unit,
                             b.height / unit,
                             object.score,
                             logit(object.score),
                             (float)object.class_index,
                             0,
                             scene_angle(object.row),
                             scene_angle(object.row) * 180 / (float)M_PI,
                             object.row % 2 ? 0.8F : 0.3F,
                             500.5F + (float)(object.row % 7)};
    if (strchr(letters, letter))
        VECTOR_PUSH(&test_arena, values, singles[strchr(letters, letter) - letters]);
    else if (letter == '8')
        write_polygon(values, object, unit);
    else
        write_classes(values, letter, object);
}

enum {
    FRACTIONS = 1,
    FLAT = 2,
    ROWS_LAST = 4,
    PADDED = 8,  /* with far more rows of zeros */
    POINTS = 16, /* x and y have an axis of their own */
};

typedef struct {
    const char *outputs; /* their fields, separated by blanks */
    const char *maker;
    unsigned flags;
    const char *description; /* NULL if it is no detector */
} Example;

#define NMS "NonMaxSuppression(f, f)"
#define GRID "Add(f, f)"
#define BARE "Relu(f)"
#define QUERIES "MatMul(f, f)"

static const Example examples[] = {
    {"xywhsc", NMS, FRACTIONS, "detector with built-in NMS"},
    {"csXYUV", NMS, FLAT, "detector with built-in NMS"},
    {"scxywh", NMS, FRACTIONS, "detector with built-in NMS"},
    {"iXYUVsc", NMS, FLAT, "detector with built-in NMS"},
    {"icsXYUV", NMS, FLAT | FRACTIONS, "detector with built-in NMS"},
    {"XYwhsc", NMS, 0, "detector with built-in NMS"},
    {"XYUVgc", NMS, 0, "detector with built-in NMS"},
    {"XYUVs c", NMS, 0, "detector with built-in NMS"},
    {"XYUV c s", NMS, FLAT, "detector with built-in NMS"},
    {"XYUV c s q", NMS, 0, "detector with built-in NMS"},
    {"xywhas c", NMS, 0, "detector with built-in NMS, oriented boxes"},
    {"xywhdsc", NMS, 0, "detector with built-in NMS, oriented boxes"},
    {"8sc", NMS, 0, "detector with built-in NMS, oriented boxes"},
    {"cs8", NMS, FLAT | FRACTIONS, "detector with built-in NMS, oriented boxes"},
    {"8 s c", NMS, FLAT, "detector with built-in NMS, oriented boxes"},
    {"8 s c", NMS, POINTS, "detector with built-in NMS, oriented boxes"},
    {"XYUVscXYvUVv", NMS, PADDED, "detector with built-in NMS, keypoints"},
    {"XYUVscXYvUVv", NMS, 0, "detector with built-in NMS, keypoints"},
    {"XYUVscXYxyUV", NMS, FRACTIONS, "detector with built-in NMS, keypoints"},
    {"XYUVs c XYUV vv", NMS, 0, "detector with built-in NMS, keypoints"},
    {"c XYUV s", QUERIES, 0, "end-to-end detector"},
    {"XYUV s c", GRID, 0, "anchor-free detector"},
    {"xywh L", QUERIES, FRACTIONS, "end-to-end detector, 3 classes"},
    {"D xywh", QUERIES, FRACTIONS, "end-to-end detector, 3 classes and a background"},
    {"xywhP", QUERIES, FRACTIONS, "end-to-end detector, 3 classes"},
    {"xywhPi", QUERIES, FRACTIONS, "end-to-end detector, 4 classes"},
    {"B XYUV", GRID, FRACTIONS, "anchor-based detector, 3 classes and a background"},
    {"XYUV P", GRID, 0, "anchor-free detector, 3 classes"},
    {"XYUV P", GRID, FLAT, "anchor-free detector, 3 classes"},
    {"XYUV O s", GRID, 0, "anchor-free detector, 3 classes"},
    {"xywhsO", GRID, 0, "anchor-based detector, 3 classes"},
    {"Pxywh", GRID, 0, "anchor-free detector, 3 classes"},
    {"xywhL", GRID, ROWS_LAST, "anchor-free detector, 3 classes"},
    {"xywh P", GRID, ROWS_LAST, "anchor-free detector, 3 classes"},
    {"xywhPa", GRID, ROWS_LAST, "anchor-free detector, oriented boxes, 3 classes"},
    {"xywhdP", GRID, 0, "anchor-free detector, oriented boxes, 3 classes"},
    {"8P", GRID, ROWS_LAST, "anchor-free detector, oriented boxes, 3 classes"},
    {"P8", GRID, 0, "anchor-free detector, oriented boxes, 3 classes"},
    {"8 L", QUERIES, FRACTIONS, "end-to-end detector, oriented boxes, 3 classes"},

    {"xywh P", BARE, 0, NULL}, /* distances that no grid was added to */
    {"agag P", GRID, 0, NULL},
    {"qqvv P", GRID, 0, NULL},
    {"vvvvv", QUERIES, 0, NULL},
    {"PPP", QUERIES, 0, NULL},
    {"XYUV", NMS, 0, NULL},
};

static const Tensor *write_output(const Example *example, const char *fields)
{
    Floats values = {0};
    for (size_t row = 0; row < ROWS; row++)
        for (const char *letter = fields; *letter && *letter != ' '; letter++)
            write_field(&values, *letter, scene_row(row), example->flags & FRACTIONS ? SIDE : 1);
    size_t width = values.count / ROWS, batch_axes = !(example->flags & FLAT);
    bool has_rows_last = example->flags & ROWS_LAST,
         has_points = example->flags & POINTS && width > 1;
    int64_t rows = example->flags & PADDED ? 50 * ROWS : ROWS;
    int64_t dims[] = {1, has_rows_last ? (int64_t)width : rows,
                      has_rows_last ? rows : (int64_t)(width >> has_points), 2};
    Tensor *tensor = tensor_new(&test_arena, ELEMENT_FLOAT,
                                batch_axes + 1 + (width > 1) + has_points, dims + !batch_axes);
    for (size_t i = 0; i < values.count; i++)
        tensor_set_real(tensor, has_rows_last ? i % width * ROWS + i / width : i, values.items[i]);
    return tensor;
}

static Model *write_example(ModelRun *run, const Example *example)
{
    static const int64_t input[] = {1, 3, SIDE, SIDE};
    Text source = {0};
    text_printf(&source,
                "input x float32[1,3,64,64]; const w float32[4,3,1,1] ~1; f = Conv(x, w)\n"
                "m = %s\n",
                example->maker);
    *run = (ModelRun){.input_rank = COUNT_OF(input), .input_dims = input};
    for (const char *fields = example->outputs; fields; fields = strchr(fields, ' ')) {
        fields += *fields == ' ';
        text_printf(&source, "y%zu = Reshape(m, x); output y%zu float32\n", run->outputs.count,
                    run->outputs.count);
        VECTOR_PUSH(&test_arena, &run->outputs, (NamedTensor){"", write_output(example, fields)});
    }
    return sketch("%s", text_finish(&source, &test_arena));
}

static Layout layout_of(ModelRun *run, const Example *example)
{
    Layout layout;
    Model *model = write_example(run, example);
    assert_ok(layout_find(&layout, &test_arena, model, (ModelRunList){run, 1, 1}, &test_error));
    return layout;
}

START_TEST(the_scene_is_read_back)
{
    ModelRun run;
    Layout layout = layout_of(&run, &examples[_i]);
    ck_assert_pstr_eq(head_detects(&layout.head) ? head_describe(&test_arena, &layout.head) : NULL,
                      examples[_i].description);
    Reading reading;
    assert_ok(reading_make(&reading, &test_arena, &layout, &run, NULL, &test_error));
    DetectionList found = detections_from(reading_detections(&test_arena, &reading, 0), 0.25F);
    ck_assert_uint_eq(found.count, examples[_i].description ? OBJECTS : 0);
    for (size_t i = 0; i < found.count; i++) {
        Detection want = scene_row(i);
        want.box.angle = strpbrk(examples[_i].outputs, "ad8") ? scene_angle(i) : 0;
        ck_assert_int_eq(found.items[i].class_index, want.class_index);
        ck_assert_float_eq_tol(found.items[i].score, want.score, 1e-4);
        ck_assert_double_gt(box_overlap(&found.items[i].box, &want.box), 0.999);
    }
    for (size_t i = 0; found.count > 0 && i < layout.outputs.count; i++)
        ck_assert(head_reads(&layout.head, i));
    if (layout.head.task == TASK_POSE) {
        Box box = scene_row(1).box;
        Keypoint last = reading_keypoint(&reading, 1, head_keypoint_count(&layout.head) - 1);
        ck_assert_float_eq_tol(last.place.y, box.y + box.height / 2, 1e-3);
        ck_assert_float_eq(last.visibility, strchr(examples[_i].outputs, 'v') ? 0.8F : 1);
    }
}
END_TEST

/* Those that go by dataflow have their examples in layout.c. */
START_TEST(every_format_has_an_example)
{
    for (size_t row = 0; box_format_at(row); row++) {
        bool is_read = box_format_at(row)->knows_boxes;
        ModelRun run;
        for (size_t i = 0; i < COUNT_OF(examples); i++)
            is_read |= layout_of(&run, &examples[i]).head.format == box_format_at(row);
        ck_assert_msg(is_read, "no example of %s", box_format_at(row)->name);
    }
}
END_TEST

START_TEST(empty_anchors_do_not_turn_pixels_into_fractions)
{
    enum { ANCHORS = 64, FIELDS = 6, SCORE = 4 };
    ModelRun run;
    Model *model = write_example(&run, &(Example){"xywhss", GRID, ROWS_LAST, ""});
    model_set_metadata(model, "task", "detect");
    model_set_metadata(model, "names", "[cat, dog]");
    Tensor *head = tensor_new(&test_arena, ELEMENT_FLOAT, 3, (int64_t[]){1, FIELDS, ANCHORS});
    for (size_t i = 0; i < (size_t)FIELDS * ANCHORS; i++)
        tensor_set_real(head, i, i / ANCHORS >= SCORE ? 0.001 : i % ANCHORS == 0 ? 16 : 2);
    tensor_set_real(head, (size_t)SCORE * ANCHORS, 0.9);
    run.outputs.items[0].tensor = head;
    Layout layout;
    Reading reading;
    assert_ok(layout_find(&layout, &test_arena, model, (ModelRunList){&run, 1, 1}, &test_error));
    assert_ok(reading_make(&reading, &test_arena, &layout, &run, NULL, &test_error));
    DetectionList found = detections_from(reading_detections(&test_arena, &reading, 0), 0.25F);
    ck_assert_uint_eq(found.count, 1);
    ck_assert_float_eq(found.items[0].box.width, 16);
}
END_TEST

/* Each head has the same scene, so all that tells them apart is the order of the outputs. */
static const struct {
    Example example;
    size_t boxes[2], scores[2];
} two_heads[] = {
    {{"xywhL xywhL", QUERIES, FRACTIONS, ""}, {0, 1}, {0, 1}},
    {{"xywh xywh L P", QUERIES, FRACTIONS, ""}, {0, 1}, {2, 3}},
    {{"s XYUV P XYUV", GRID, 0, ""}, {1, 3}, {0, 2}},
    {{"c XYUV g c XYUV s", QUERIES, 0, ""}, {1, 4}, {2, 5}},
};

START_TEST(values_show_a_second_head)
{
    ModelRun run;
    Layout first = layout_of(&run, &two_heads[_i].example);
    const Layout *layout = &first;
    for (size_t i = 0; i < 2; i++, layout = layout->next) {
        ck_assert_ptr_nonnull(layout);
        ck_assert_uint_eq(layout->head.box.output, two_heads[_i].boxes[i]);
        ck_assert_uint_eq(layout->head.scores.classes.output, two_heads[_i].scores[i]);
        ck_assert(layout->head.task == TASK_DETECT && layout->head.attribute_count == 0);
    }
    ck_assert_ptr_null(layout);
}
END_TEST

START_TEST(rows_beyond_the_count_are_padding)
{
    ModelRun run;
    Model *model = write_example(&run, &(Example){"XYUV s c i", NMS, 0, ""});
    Tensor *count = tensor_new(&test_arena, ELEMENT_INT32, 2, (int64_t[]){1, 1});
    run.outputs.items[3].tensor = count;
    tensor_set_int(count, 0, OBJECTS);
    Layout layout;
    assert_ok(layout_find(&layout, &test_arena, model, (ModelRunList){&run, 1, 1}, &test_error));
    tensor_set_int(count, 0, 2);
    Reading reading;
    assert_ok(reading_make(&reading, &test_arena, &layout, &run, NULL, &test_error));
    ck_assert_uint_eq(reading_detections(&test_arena, &reading, 0).count, 2);
}
END_TEST

/* None of these has boxes, and each has the scene's objects for hits. */
static const Example raw_heads[] = {
    {"aaaa L", BARE, 0, NULL},    {"L aaaa", BARE, ROWS_LAST, NULL}, {"aaaa D", BARE, 0, NULL},
    {"aaaa B qq", BARE, 0, NULL}, {"aaaa L", BARE, FLAT, NULL},
};

START_TEST(a_raw_head_responds_with_hits)
{
    ModelRun run;
    Layout layout = layout_of(&run, &raw_heads[_i]);
    ck_assert(!head_detects(&layout.head) && layout.raw_head.count == 1);
    Reading reading;
    assert_ok(reading_make(&reading, &test_arena, &layout, &run, NULL, &test_error));
    LevelHits found = level_hits(&test_arena, layout.raw_head.items, &reading);
    ck_assert_uint_eq(found.hits.count, OBJECTS);
    for (size_t i = 0; i < OBJECTS; i++) {
        ck_assert_int_eq(found.hits.items[i].class_index, scene_row(i).class_index);
        ck_assert_float_eq_tol(found.hits.items[i].score, scene_row(i).score, 1e-4);
    }
}
END_TEST

TEST_CASE(box_formats)
{
    tcase_add_loop_test(tcase, the_scene_is_read_back, 0, COUNT_OF(examples));
    tcase_add_test(tcase, every_format_has_an_example);
    tcase_add_test(tcase, empty_anchors_do_not_turn_pixels_into_fractions);
    tcase_add_loop_test(tcase, values_show_a_second_head, 0, COUNT_OF(two_heads));
    tcase_add_test(tcase, rows_beyond_the_count_are_padding);
    tcase_add_loop_test(tcase, a_raw_head_responds_with_hits, 0, COUNT_OF(raw_heads));
}

#include <math.h>
#include <unistd.h>

#include "data/labels/label_set.h"
#include "tests/data/files.h"

#define PETS "meta names \"{0: 'cat', 1: 'dog', 2: 'guinea pig'}\""
#define BOX "2 0.5 0.25 0.5 0.25"
#define QUAD "2 0.25 0.125 0.75 0.125 0.75 0.375 0.25 0.375"

static const LabelUse detecting = {0}, posing = {.has_keypoints = true},
                      turning = {.is_oriented = true};

typedef struct {
    LabelSet set;
    LabelList first;
} Outcome;

static Outcome read_from(const char *path, const char *metadata, LabelUse use)
{
    Dataset *dataset;
    DataOptions options = data_from(test_path(path), NULL);
    Model *model = sketch("%s\ninput x uint8[1,3,4,4]; y = Identity(x); output y", metadata);
    assert_ok(dataset_open(&dataset, model, &options, &test_error));
    Outcome outcome;
    assert_ok(label_set_read(&outcome.set, &test_arena, dataset, use, &test_error));
    outcome.first = label_set_find(&outcome.set, load_sample(dataset, 0).pictures.items);
    dataset_free(dataset);
    return outcome;
}

/* Of one image, through a data.yaml with these keys unless they are NULL. */
static Outcome read_labels(const char *text, const char *keys, const char *metadata, LabelUse use)
{
    put_grey("set/images/val/a.png", 1);
    put_text("set/labels/val/a.txt", text);
    if (keys)
        put_text("set/data.yaml", arena_printf(&test_arena, "val: images/val\n%s", keys));
    return read_from(keys ? "set/data.yaml" : "set/images", metadata, use);
}

static const struct {
    const char *text, *keys, *metadata;
    const LabelUse *use;
} spellings[] = {
    {BOX "\n", NULL, "", &detecting},
    {"\xef\xbb\xbf\r\n 2.0\t.5  2.5e-1 0.50 0.25 \r\n\r\n", NULL, "", &detecting},
    {BOX "\n2 .5 .25 .5 .25\n", NULL, "", &detecting},
    {BOX " 0.91", NULL, "", &detecting},
    {BOX " 7", NULL, "", &detecting},
    {BOX " 0.91 1\n" BOX " 0.5 2\n" BOX " 0.3", NULL, "", &detecting},
    {"2 0.25 0.125 0.75 0.125 0.5 0.375", NULL, "", &detecting},
    {QUAD "\n" QUAD, NULL, "", &detecting},
    {QUAD " 0.91", NULL, "", &detecting},
    {QUAD " 0.91 3", NULL, "", &detecting},
    {QUAD, NULL, "", &posing},
    {BOX " 0.9 0.9 2 0.1 0.1 0", NULL, "", &posing},
    {BOX " 0.9 0.9 2 0.1 0.1 0", NULL, "", &detecting},
    {BOX " 0.5 0.3 1", "kpt_shape: [1, 3]", "", &detecting},
    {BOX " 0.4 0.3 0.6 0.2", "kpt_shape: [2, 2]", "", &detecting},
    {BOX " 0.4 0.3 0.6 0.2 0.91", NULL, "meta kpt_shape \"[2, 2]\"", &posing},
};

START_TEST(every_kind_of_label_gives_the_same_box)
{
    Outcome read = read_labels(spellings[_i].text, spellings[_i].keys, spellings[_i].metadata,
                               *spellings[_i].use);
    ck_assert_pstr_eq(read.set.obstacle, NULL);
    ck_assert(read.set.objects == 1 && read.first.count == 1);
    ck_assert_int_eq(read.first.items[0].class_index, 2);
    Box box = label_box(read.first.items, (Rectangle){10, 20, 100, 200});
    ck_assert(box.x == 60 && box.y == 70 && box.width == 50 && box.height == 50);
}
END_TEST

static const struct {
    const char *text, *keys, *obstacle;
} obstacles[] = {
    {"0 .5 .5 .1 .1\n0 .5 .5 .1", NULL, "a.txt: line 2: 4 numbers"},
    {"a photo of a cat", NULL, "'a' is not a number"},
    {"0 0,5 0,5 0,1 0,1", NULL, "'0,5' is not a number"},
    {"0 .5 .5 nan .1", NULL, "'nan' is not a number"},
    {"0.5 .5 .5 .1 .1", NULL, "the class 0.5"},
    {"-1 .5 .5 .1 .1", NULL, "the class -1"},
    {"0 320 240 64 48", NULL, "320 is not a fraction"},
    {"0 .5 .5 -.1 .1", NULL, "negative size"},
    {"# caf\xe9\n" BOX, NULL, "its encoding is not UTF-8"},
    {"\n", NULL, "are all empty"},
    {QUAD "\n" BOX " 0.9", NULL, "line 2: its 6 numbers are another kind of label"},
    {BOX " 0.91 1", NULL, "a point of an outline, or a confidence and a track"},
    {BOX " 0.4 0.3 0.6 0.2 0.5 0.3", NULL, "outlines, or boxes with keypoints"},
    {"3 .5 .5 .1 .1", NULL, "class 3, but the model's classes are 0 to 2"},
    {BOX, "names: [cat, dog]", "data.yaml are 0 to 1"},
    {BOX, "names: [cat, dog, fish]", "class 2 is 'fish' in"},
    {BOX, "nc: 80", "has 80 classes and the model 3"},
};

START_TEST(labels_that_cannot_be_used_say_why)
{
    Outcome read = read_labels(obstacles[_i].text, obstacles[_i].keys, PETS, detecting);
    ck_assert(read.set.objects == 0 && read.first.count == 0);
    ck_assert_ptr_nonnull(read.set.obstacle);
    assert_contains(read.set.obstacle, obstacles[_i].obstacle);
}
END_TEST

START_TEST(upright_boxes_do_not_judge_oriented_ones)
{
    assert_contains(read_labels(BOX, NULL, "", turning).set.obstacle, "a box without corners");
}
END_TEST

static const struct {
    const char *keys, *metadata;
    int class_index;
    size_t notes;
} namings[] = {
    {"names: [cat, dog, Guinea_Pig]", PETS, 2, 0},
    {"names: [dog, guinea pig, cat]", PETS, 0, 1},
    {"names: {1: fish, 2: dog}", PETS, 1, 1},
    {"nc: 3", PETS, 2, 0},
    {"names: ['0', '1', '2']", PETS, 2, 0},
    {"names: ['0', '1', '2']", "meta names \"['2', '0', '1']\"", 0, 1},
    {"names: ['2', '0', '1']", "meta names \"['0', '1', '2']\"", 1, 1},
    {"names: [x, y, z]", "meta names \"{0: 'class_0', 1: 'class_1', 2: 'class_2'}\"", 2, 0},
    {"names: [a, b, sofa, d, e, f, g, h, i, j]",
     "meta names \"[a, b, couch, d, e, f, g, h, i, j]\"", 2, 1},
};

START_TEST(classes_go_by_their_names)
{
    Outcome read = read_labels(BOX, namings[_i].keys, namings[_i].metadata, detecting);
    ck_assert_pstr_eq(read.set.obstacle, NULL);
    ck_assert_int_eq(read.first.items[0].class_index, namings[_i].class_index);
    ck_assert_uint_eq(read.set.notes.count, namings[_i].notes);
}
END_TEST

START_TEST(a_folder_is_described_by_the_data_yaml_that_holds_it)
{
    read_labels(BOX, "names: [dog, guinea pig, cat]", PETS, detecting);
    ck_assert_int_eq(read_from("set/images/val", PETS, detecting).first.items[0].class_index, 0);
    put_grey("set/images/other/a.png", 1);
    put_text("set/labels/other/a.txt", BOX);
    ck_assert_int_eq(read_from("set/images/other", PETS, detecting).first.items[0].class_index, 2);
}
END_TEST

static const struct {
    const char *file, *text;
    int class_index;
} descriptions[] = {
    {"set/dataset.yaml", "val: images\nnames: [dog, guinea pig, cat]", 0},
    {"set/labels/classes.txt", "dog\r\nguinea pig\r\ncat\r\n\r\n", 0},
    {"set/classes.txt", "fish\ncat\ndog", 1},
    {"set/obj.names", "cat\nguinea pig\ndog\n", 1},
    {"set/classes.txt", "tench\ngoldfish\n", 2},
    {"classes.txt", "dog\nguinea pig\ncat\n", 2},
};

START_TEST(labelling_tools_name_the_classes_in_other_files)
{
    put_grey("set/images/a.png", 1);
    put_text("set/labels/a.txt", BOX);
    put_text(descriptions[_i].file, descriptions[_i].text);
    Outcome read = read_from("set/images", PETS, detecting);
    ck_assert_pstr_eq(read.set.obstacle, NULL);
    ck_assert_int_eq(read.first.items[0].class_index, descriptions[_i].class_index);
}
END_TEST

START_TEST(missing_label_files_are_counted_and_broken_ones_are_not_missing)
{
    put_grey("set/images/val/b.png", 1);
    ck_assert_ptr_null(read_from("set/images", "", detecting).set.obstacle);
    assert_contains(read_labels(BOX, NULL, "", detecting).set.notes.items[0], "1 of 2 images");
    ck_assert_int_eq(symlink("nowhere", test_path("set/labels/val/b.txt")), 0);
    assert_contains(read_from("set/images", "", detecting).set.obstacle, "b.txt: No such file");
}
END_TEST

/* The corners of a turned rectangle in an oblong image, then points inside it, in any number. */
START_TEST(an_outline_gives_its_least_rectangle)
{
    const Rectangle place = {4, 8, 200, 100};
    const double angle = _i * M_PI / 12, width = 60, height = 20;
    Text line = {0};
    text_append(&line, "0");
    for (int i = 0; i < 4 + _i; i++) {
        double u = (i < 4 ? i % 2 - 0.5 : sin(i) / 2) * width,
               v = (i < 4 ? (i >= 2) - 0.5 : cos(3 * i) / 2) * height;
        text_printf(&line, " %f %f", 0.5 + (u * cos(angle) - v * sin(angle)) / place.width,
                    0.5 + (u * sin(angle) + v * cos(angle)) / place.height);
    }
    Box box = label_box(read_labels(text_finish(&line, &test_arena), NULL, "", turning).first.items,
                        place);
    ck_assert(fabsf(box.x - 104) < 0.01 && fabsf(box.y - 58) < 0.01);
    ck_assert_double_eq_tol(MAX(box.width, box.height), width, 0.01);
    ck_assert_double_eq_tol(MIN(box.width, box.height), height, 0.01);
    ck_assert_double_eq_tol(sin(box.angle + (box.width < box.height) * M_PI / 2 - angle), 0, 0.001);
}
END_TEST

TEST_CASE(labels)
{
    tcase_add_loop_test(tcase, every_kind_of_label_gives_the_same_box, 0, COUNT_OF(spellings));
    tcase_add_loop_test(tcase, labels_that_cannot_be_used_say_why, 0, COUNT_OF(obstacles));
    tcase_add_test(tcase, upright_boxes_do_not_judge_oriented_ones);
    tcase_add_loop_test(tcase, classes_go_by_their_names, 0, COUNT_OF(namings));
    tcase_add_test(tcase, a_folder_is_described_by_the_data_yaml_that_holds_it);
    tcase_add_loop_test(tcase, labelling_tools_name_the_classes_in_other_files, 0,
                        COUNT_OF(descriptions));
    tcase_add_test(tcase, missing_label_files_are_counted_and_broken_ones_are_not_missing);
    tcase_add_loop_test(tcase, an_outline_gives_its_least_rectangle, 0, 24);
}

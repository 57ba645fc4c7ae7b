#include "tests/data/files.h"

static Status parse(LabelList *labels, const char *text, bool keypoints)
{
    *labels = (LabelList){0};
    return labels_parse(labels, &test_arena, (Bytes){(const uint8_t *)text, strlen(text)},
                        keypoints, &test_error);
}

static const struct {
    const char *text;
    bool keypoints;
} spellings[] = {
    {"2 0.5 0.25 0.5 0.25\n", false},
    {"\xef\xbb\xbf\r\n 2.0\t.5  2.5e-1 0.50 0.25 \r\n\r\n", false},
    {"2 0.25 0.125 0.75 0.125 0.5 0.375", false},
    {"2 0.25 0.125 0.75 0.125 0.75 0.375 0.25 0.375", false},
    {"2 0.5 0.25 0.5 0.25 0.9 0.9 2 0.1 0.1 0", true},
};

START_TEST(boxes_outlines_and_poses_give_the_same_box)
{
    LabelList labels;
    assert_ok(parse(&labels, spellings[_i].text, spellings[_i].keypoints));
    ck_assert_uint_eq(labels.count, 1);
    ck_assert_int_eq(labels.items[0].class_index, 2);
    Box box = labels.items[0].box;
    ck_assert(box.x == 0.5F && box.y == 0.25F && box.width == 0.5F && box.height == 0.25F);
}
END_TEST

static const struct {
    const char *text, *complaint;
} faults[] = {
    {"0 .5 .5 .1 .1\n0 .5 .5 .1", "line 2: 4 numbers"},
    {"0 .5 .5 .1 .1 .9", "6 numbers"},
    {"cat .5 .5 .1 .1", "'cat' is not a number"},
    {"0 0,5 0,5 0,1 0,1", "'0,5' is not a number"},
    {"0 .5 .5 nan .1", "'nan' is not a number"},
    {"0.5 .5 .5 .1 .1", "the class 0.5"},
    {"-1 .5 .5 .1 .1", "the class -1"},
    {"0 320 240 64 48", "320 is not a fraction"},
    {"0 .5 .5 -.1 .1", "negative size"},
};

START_TEST(a_bad_line_is_named)
{
    LabelList labels;
    assert_fails(parse(&labels, faults[_i].text, false), faults[_i].complaint);
}
END_TEST

TEST_CASE(labels)
{
    tcase_add_loop_test(tcase, boxes_outlines_and_poses_give_the_same_box, 0, COUNT_OF(spellings));
    tcase_add_loop_test(tcase, a_bad_line_is_named, 0, COUNT_OF(faults));
}

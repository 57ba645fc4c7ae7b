/* One picture of 2 by 1, letterboxed into a square input and filling a wide one of twice the scale.
 */
#include "compare/running/reframe.h"

#include "tests/support/test.h"

static const Picture square = {.place = {0, 1, 4, 2}, .input_size = {.height = 4, .width = 4}};
static const Picture wide = {.place = {0, 0, 8, 4}, .input_size = {.height = 4, .width = 8}};

START_TEST(a_box_keeps_its_place_in_the_picture)
{
    Detection detection = {.box = {6, 1, 4, 2, 0}};
    detections_reframe(&(DetectionList){.items = &detection, .count = 1}, &wide, &square);
    ck_assert_mem_eq(&detection.box, (&(Box){3, 1.5F, 2, 1, 0}), sizeof(Box));
}

static const Tensor *counting(int64_t height, int64_t width)
{
    Tensor *map = tensor_new(&test_arena, ELEMENT_INT64, 3, (const int64_t[]){1, height, width});
    for (size_t i = 0; i < map->count; i++)
        tensor_set_real(map, i, (double)i);
    return map;
}

START_TEST(maps_are_resampled_and_lists_of_anchors_are_not)
{
    NamedTensor ours[] = {{"map", counting(4, 8)}, {"anchors", counting(84, 32)}};
    NamedTensor theirs[] = {{"map", counting(4, 4)}, {"anchors", counting(84, 4)}};
    ModelRun run = {.pictures = &wide, .picture_count = 1, .outputs = {ours, 2, 2}};
    ModelRun reference = {.pictures = &square, .picture_count = 1, .outputs = {theirs, 2, 2}};
    ck_assert(frames_differ(&run, &reference) && !frames_differ(&run, &run));
    maps_reframe(&run, &test_arena, &reference, NULL);
    static const int expected[] = {1, 3, 5, 7, 9, 11, 13, 15, 25, 27, 29, 31, 25, 27, 29, 31};
    ck_assert(tensor_same_shape(run.outputs.items[0].tensor, theirs[0].tensor));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        ck_assert_double_eq(tensor_real(run.outputs.items[0].tensor, i), expected[i]);
    ck_assert_ptr_eq(run.outputs.items[1].tensor, ours[1].tensor);
}

TEST_CASE(reframe)
{
    tcase_add_test(tcase, a_box_keeps_its_place_in_the_picture);
    tcase_add_test(tcase, maps_are_resampled_and_lists_of_anchors_are_not);
}

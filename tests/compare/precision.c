#include "compare/precision.h"

#include <math.h>

#include "tests/support/test.h"

static const struct {
    Box a, b;
    double overlap;
} overlaps[] = {
    {{5, 5, 10, 10, 0}, {10, 5, 10, 10, 0}, 1.0 / 3},
    {{5, 5, 10, 10, 0}, {15, 5, 10, 10, 0}, 0},
    {{5, 5, 0, 0, 0}, {5, 5, 0, 0, 0}, 1},
    {{5, 5, -10, -10, 0}, {5, 5, 10, 10, 0}, 0},
    {{0, 0, 4, 2, M_PI / 2}, {0, 0, 2, 4, 0}, 1},
    {{0, 0, 4, 2, M_PI / 2}, {0, 0, 4, 2, 0}, 1.0 / 3},
    {{9, 9, 2, 2, M_PI / 4}, {9, 9, 2, 2, 0}, M_SQRT1_2},
    {{0, 0, 20, 1, M_PI / 4}, {2, -2, 20, 1, M_PI / 4}, 0},
    {{0, 0, 4 * (float)M_SQRT2, 1, M_PI / 4}, {2, 2, 4 * (float)M_SQRT2, 1, M_PI / 4}, 1.0 / 3},
};

START_TEST(overlap_is_exact_for_turned_boxes_too)
{
    ck_assert_double_eq_tol(box_overlap(&overlaps[_i].a, &overlaps[_i].b), overlaps[_i].overlap,
                            1e-5);
    ck_assert_double_eq_tol(box_overlap(&overlaps[_i].b, &overlaps[_i].a), overlaps[_i].overlap,
                            1e-5);
}
END_TEST

/* Shifted by `x`, it overlaps the one at 0 by (100 - x) / (100 + x). */
static Detection square(float x, float score, int32_t class_index)
{
    return (Detection){{x, 0, 100, 100, 0}, score, class_index, 0};
}

#define DETECTIONS(...)                                                                            \
    (&(DetectionList){(Detection[]){__VA_ARGS__}, COUNT_OF(((Detection[]){__VA_ARGS__})), 0})

START_TEST(suppression_is_by_class)
{
    DetectionList *found =
        DETECTIONS(square(5, 0.8F, 0), square(0, 0.9F, 0), square(5, 0.7F, 1), square(20, 0.2F, 0));
    detections_sort(found);
    detections_thin(found, 0.1F, true);
    ck_assert_uint_eq(found->count, 3);
    ck_assert(found->items[0].score == 0.9F && found->items[1].class_index == 1);
    ck_assert_uint_eq(detections_from(*found, 0.25F).count, 2);
}
END_TEST

START_TEST(a_loose_box_counts_at_the_lower_thresholds)
{
    MatchList matches = {0};
    matches_add(&matches, &test_arena, DETECTIONS(square(0, 1, 3)),
                DETECTIONS(square(16, 0.5F, 3)));
    Precision precision = matches_precision(&matches);
    ck_assert_double_eq_tol(precision.map50, 1, 1e-9);
    ck_assert_double_eq_tol(precision.map50_95, 0.5, 1e-9);
}
END_TEST

/* Class 0 goes hit, repeat, hit; class 1 is missed; class 2 has no object and does not count. */
START_TEST(precision_is_averaged_over_101_recalls_and_the_true_classes)
{
    MatchList matches = {0};
    matches_add(&matches, &test_arena, DETECTIONS(square(0, 1, 0)),
                DETECTIONS(square(0, 0.7F, 0), square(0, 0.6F, 2)));
    matches_add(&matches, &test_arena, DETECTIONS(square(0, 1, 0), square(0, 1, 1)),
                DETECTIONS(square(0, 0.9F, 0), square(1, 0.8F, 0)));
    ck_assert_double_eq_tol(matches_precision(&matches).map50_95, (51 + 50 * 2.0 / 3) / 101 / 2,
                            1e-9);
    ck_assert_double_eq(matches_precision(&(MatchList){0}).map50, 0);
}
END_TEST

TEST_CASE(precision)
{
    tcase_add_loop_test(tcase, overlap_is_exact_for_turned_boxes_too, 0, COUNT_OF(overlaps));
    tcase_add_test(tcase, suppression_is_by_class);
    tcase_add_test(tcase, a_loose_box_counts_at_the_lower_thresholds);
    tcase_add_test(tcase, precision_is_averaged_over_101_recalls_and_the_true_classes);
}

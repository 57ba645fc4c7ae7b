#include <math.h>

#include "analysis/weights/weights.h"
#include "base/random.h"
#include "tests/support/test.h"

/* Channels that are shorter and longer than a vector and a block, on the first to the last axis. */
static const struct {
    int64_t dims[3];
    ElementType type;
    int axis;
} layouts[] = {
    {{5, 3, 3}, ELEMENT_FLOAT, 0},    {{3, 71, 67}, ELEMENT_FLOAT, 0},
    {{9, 31, 19}, ELEMENT_FLOAT, 1},  {{2, 3, 4099}, ELEMENT_FLOAT, 2},
    {{700, 1, 7}, ELEMENT_FLOAT, 2},  {{9, 31, 19}, ELEMENT_FLOAT16, 0},
    {{9, 31, 19}, ELEMENT_DOUBLE, 2}, {{9, 31, 19}, ELEMENT_BFLOAT16, 1},
};

static void assert_peaks(const WeightScan *scan, const Tensor *tensor, int axis)
{
    size_t channels = (size_t)tensor->dims[axis], run = 1;
    for (int i = axis + 1; i < 3; i++)
        run *= (size_t)tensor->dims[i];
    float *peaks = ARENA_ARRAY(&test_arena, float, channels), peak = 0;
    for (size_t i = 0; i < tensor->count; i++) {
        float magnitude = fabsf((float)tensor_real(tensor, i));
        if (!isfinite(magnitude))
            continue;
        peaks[i / run % channels] = fmaxf(peaks[i / run % channels], magnitude);
        peak = fmaxf(peak, magnitude);
    }
    ck_assert_float_eq(scan->peak, peak);
    ck_assert_uint_eq(scan->channel_count, channels);
    ck_assert_mem_eq(scan->channel_peaks, peaks, channels * sizeof *peaks);
}

START_TEST(a_scan_agrees_with_reading_each_element)
{
    Random random = {1};
    Tensor *tensor = tensor_new(&test_arena, layouts[_i].type, 3, layouts[_i].dims);
    for (size_t i = 0; i < tensor->count; i++)
        tensor_set_real(tensor, i, random_normal(&random));
    WeightScan scan = weight_scan(&test_arena, tensor, layouts[_i].axis);
    assert_peaks(&scan, tensor, layouts[_i].axis);
    ck_assert_uint_eq(scan.nan_count + scan.infinite_count, 0);

    tensor_set_real(tensor, 1, NAN);
    tensor_set_real(tensor, tensor->count / 2, INFINITY);
    tensor_set_real(tensor, tensor->count - 1, -INFINITY);
    scan = weight_scan(&test_arena, tensor, layouts[_i].axis);
    assert_peaks(&scan, tensor, layouts[_i].axis);
    ck_assert_uint_eq(scan.nan_count, 1);
    ck_assert_uint_eq(scan.infinite_count, 2);
    ck_assert_float_eq(weight_scan(&test_arena, tensor, NO_CHANNEL_AXIS).peak, scan.peak);
}
END_TEST

TEST_CASE(weight_scan)
{
    tcase_add_loop_test(tcase, a_scan_agrees_with_reading_each_element, 0, (int)COUNT_OF(layouts));
}

#include "compare/gains.h"

#include "tests/support/test.h"

static const struct {
    double speedup, low, high;
    const char *words, *spread;
} speeds[] = {
    {1.62, 1.5, 1.71, "1.6x faster", "1.5x to 1.7x"},
    {0.5, 0.4, 0.77, "2.0x slower", "1.3x to 2.5x"},
    {1.02, 1.01, 1.03, "no clear change", "1.0x to 1.0x as fast"},
    {1.3, 0.9, 1.6, "no clear change", "0.9x to 1.6x as fast"},
    {0.7, 0.5, 1.1, "no clear change", "0.5x to 1.1x as fast"},
};

START_TEST(speed_is_said_only_where_the_spread_agrees)
{
    Latency latency = {{1, 1}, speeds[_i].speedup, speeds[_i].low, speeds[_i].high};
    ck_assert_str_eq(speed_words(&test_arena, &latency), speeds[_i].words);
    ck_assert_str_eq(spread_words(&test_arena, &latency), speeds[_i].spread);
}
END_TEST

START_TEST(size_is_said_as_a_factor)
{
    ck_assert_str_eq(size_words(&test_arena, 310, 100), "3.1x smaller");
    ck_assert_str_eq(size_words(&test_arena, 100, 120), "1.2x larger");
    ck_assert_str_eq(size_words(&test_arena, 100, 98), "about as large");
}
END_TEST

TEST_CASE(gains)
{
    tcase_add_loop_test(tcase, speed_is_said_only_where_the_spread_agrees, 0, COUNT_OF(speeds));
    tcase_add_test(tcase, size_is_said_as_a_factor);
}

#include "base/printable.h"

#include "tests/support/test.h"

static const struct {
    const char *raw, *shown;
} names[] = {
    {"/model.0/Conv", "/model.0/Conv"}, {"畳み込み é", "畳み込み é"},
    {"a\nb\033[2J", "a\\x0ab\\x1b[2J"}, {"\xff\xc0\x80", "\\xff\\xc0\\x80"},
    {"\xc2\x9b", "\\xc2\\x9b"},         {"\xed\xa0\x80", "\\xed\\xa0\\x80"},
    {"cut \xe7\x95", "cut \\xe7\\x95"},
};

START_TEST(harmful_bytes_are_escaped)
{
    ck_assert_str_eq(printable(&test_arena, names[_i].raw), names[_i].shown);
}
END_TEST

START_TEST(a_long_name_keeps_both_ends)
{
    Text text = {0};
    text_append_shortened(&text, "éabcdefghijklmnopé", 9);
    ck_assert_str_eq(text_finish(&text, &test_arena), "éab...opé");
}
END_TEST

TEST_CASE(printable)
{
    tcase_add_loop_test(tcase, harmful_bytes_are_escaped, 0, COUNT_OF(names));
    tcase_add_test(tcase, a_long_name_keeps_both_ends);
}

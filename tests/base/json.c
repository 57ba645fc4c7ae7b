#include "base/json.h"

#include <math.h>

#include "tests/support/faults.h"
#include "tests/support/test.h"

static Status write_awkward_values(Text *text, void *unused, Error *error)
{
    (void)unused;
    Json json = {0};
    json_t *root = json_versioned_root(&json);
    json_add_string(&json, root, "key\xFF", "caf\xC3\xA9 \xC3 \033");
    json_add_string(&json, root, "absent", NULL);
    json_add_strings(&json, root, "words", (StringList){(const char *[]){"a", "\xFF"}, 2, 2});
    json_t *numbers = json_add_array(&json, root, "numbers");
    const double reals[] = {0.5, NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < COUNT_OF(reals); i++)
        json_add_real(&json, numbers, NULL, reals[i]);
    return json_finish(text, &json, error);
}

START_TEST(what_jansson_refuses_is_written_as_text)
{
    Text text = {0};
    assert_ok(write_awkward_values(&text, NULL, &test_error));
    ck_assert_str_eq(text_finish(&text, &test_arena),
                     "{\n"
                     "  \"version\": 1,\n"
                     "  \"key\\\\xff\": \"caf\\u00E9 \\\\xc3 \\u001B\",\n"
                     "  \"absent\": null,\n"
                     "  \"words\": [\n"
                     "    \"a\",\n"
                     "    \"\\\\xff\"\n"
                     "  ],\n"
                     "  \"numbers\": [\n"
                     "    0.5,\n"
                     "    \"nan\",\n"
                     "    \"inf\",\n"
                     "    \"-inf\"\n"
                     "  ]\n"
                     "}\n");
}
END_TEST

START_TEST(a_missing_parent_fails_the_whole_document)
{
    Json json = {0};
    Text text = {0};
    json_add_int(&json, json_add_array(&json, NULL, "orphan"), NULL, 1);
    assert_fails(json_finish(&text, &json, &test_error), "out of memory");
    text_free(&text);
}
END_TEST

START_TEST(json_survives_allocation_faults)
{
    assert_survives_allocation_faults(write_awkward_values, NULL);
}
END_TEST

TEST_CASE(json)
{
    tcase_add_test(tcase, what_jansson_refuses_is_written_as_text);
    tcase_add_test(tcase, a_missing_parent_fails_the_whole_document);
    tcase_add_test(tcase, json_survives_allocation_faults);
}

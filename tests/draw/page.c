#include "html/page.h"
#include "html/measures.h"
#include "tests/support/faults.h"
#include "tests/support/test.h"

START_TEST(arguments_stay_text)
{
    Page page = {0};
    page_add(&page, "<p title='{}'>{}</p>", "'\" on{}", "</p><script>&amp;\x1b\xff\xe5\x90\x8d");
    ck_assert_str_eq(text_string(&page.body),
                     "<p title='&#39;&#34; on{}'>&#60;/p&#62;&#60;script&#62;&#38;amp;"
                     "\\x1b\\xff\xe5\x90\x8d</p>");
    page_free(&page);
}
END_TEST

static QuantizedTensor tensors[] = {
    {.name = "fine", .greatest = 1, .high = 1, .decibels = 50},
    {.name = "clipped",
     .least = -10,
     .greatest = 30,
     .low = 0,
     .high = 10,
     .decibels = 12,
     .profile = {0.5F, 0.5F}},
};

START_TEST(the_worst_histogram_is_first_and_shows_its_range)
{
    Page page = {0};
    page_add_ranges(&page, &(QuantizedTensorList){tensors, COUNT_OF(tensors), 0});
    const char *html = text_string(&page.body);
    ck_assert(strstr(html, "Histogram of clipped") < strstr(html, "Histogram of fine"));
    assert_contains(html, "<rect class='chosen' x='80.0' width='80.0'"); /* the second quarter */
    assert_contains(html, "Seen -10 to 30, chosen 0 to 10");
    page_free(&page);
}
END_TEST

static Status write_ranges(Text *result, void *path, Error *error)
{
    Page page = {0};
    page_add_ranges(&page, &(QuantizedTensorList){tensors, 1, 0});
    Status status =
        page_write(&page, &(Headline){"tool", "m", TONE_GOOD, "Fine", .reason = ""}, path, error);
    if (status == STATUS_OK)
        text_append(result, text_string(&page.body));
    page_free(&page);
    return status;
}

START_TEST(a_page_survives_faults)
{
    void *path = (void *)test_path("page.html");
    assert_survives_allocation_faults(write_ranges, path);
    assert_survives_write_faults(write_ranges, path);
}
END_TEST

TEST_CASE(page)
{
    tcase_add_test(tcase, arguments_stay_text);
    tcase_add_test(tcase, the_worst_histogram_is_first_and_shows_its_range);
    tcase_add_test(tcase, a_page_survives_faults);
}

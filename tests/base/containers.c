#include "base/suggest.h"
#include "tests/support/faults.h"
#include "tests/support/test.h"

static Status fill_containers(Text *result, void *user, Error *error)
{
    (void)user;
    Arena arena = {0};
    Table table = {0};
    StringList keys = {0};
    for (int i = 0; i < 400; i++) {
        const char *key = arena_printf(&arena, "key%d", i);
        VECTOR_PUSH(&arena, &keys, key);
        table_put(&table, &arena, key, key);
    }
    Status status = arena_status(&arena, error);
    for (size_t i = 0; status == STATUS_OK && i < keys.count; i++)
        text_append(result, table_get(&table, keys.items[i]));
    arena_free(&arena);
    return status;
}

START_TEST(containers_survive_allocation_faults)
{
    assert_survives_allocation_faults(fill_containers, NULL);
}
END_TEST

START_TEST(an_overflowing_request_fails_the_arena)
{
    ck_assert_ptr_null(arena_alloc(&test_arena, SIZE_MAX / 2, 4));
    assert_fails(arena_status(&test_arena, &test_error), "out of memory");
}
END_TEST

START_TEST(counts_and_sizes_read_well)
{
    Text text = {0};
    text_append_count(&text, 1002003);
    text_append(&text, "; ");
    text_append_size(&text, 999);
    text_append(&text, "; ");
    text_append_size(&text, 999999);
    ck_assert_str_eq(text_finish(&text, &test_arena), "1,002,003; 999 B; 1.0 MB");
}
END_TEST

START_TEST(the_nearest_name_is_suggested_first)
{
    Suggestions near = {.typed = "imgaes"};
    suggestions_offer(&near, "output0");
    suggestions_offer(&near, "images");
    suggestions_offer(&near, "Imgaes");
    suggestions_hint(&near, &test_error);
    ck_assert_str_eq(test_error.hint, "did you mean 'Imgaes' or 'images'?");
}
END_TEST

TEST_CASE(containers)
{
    tcase_add_test(tcase, containers_survive_allocation_faults);
    tcase_add_test(tcase, an_overflowing_request_fails_the_arena);
    tcase_add_test(tcase, counts_and_sizes_read_well);
    tcase_add_test(tcase, the_nearest_name_is_suggested_first);
}

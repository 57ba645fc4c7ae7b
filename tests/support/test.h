/*
 * What every unit test uses. A folder of tests is one program; each file adds its cases with
 * TEST_CASE, and `CK_RUN_CASE=name` runs one.
 */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include "ir/model.h"

/* Check has a deprecated macro of the same name. */
#pragma push_macro("fail")
#undef fail
#include <check.h>
#pragma pop_macro("fail")

/* Opens a function that adds tests to `tcase`. */
#define TEST_CASE(name)                                                                            \
    static void add_##name(TCase *tcase);                                                          \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        test_register(#name, add_##name);                                                          \
    }                                                                                              \
    static void add_##name(TCase *tcase)

void test_register(const char *name, void (*add)(TCase *tcase));

/* Both are fresh for each test, and the arena is freed after it. */
extern Arena test_arena;
extern Error test_error;

#define assert_ok(call) test_require((call) == STATUS_OK, #call, __FILE__, __LINE__)
#define assert_fails(call, words)                                                                  \
    do {                                                                                           \
        ck_assert_msg((call) != STATUS_OK, "%s succeeded", #call);                                 \
        assert_contains(test_error.message, (words));                                              \
    } while (0)
#define assert_contains(string, words) test_contains((string), (words), __FILE__, __LINE__)

_Noreturn void test_abort(const char *call, const char *file, int line);
void test_contains(const char *string, const char *words, const char *file, int line);

static inline void test_require(bool succeeded, const char *call, const char *file, int line)
{
    if (!succeeded)
        test_abort(call, file, line);
}

/* A path in a folder of the test's own, which is removed after it. */
const char *test_path(const char *name);
/* A path under fixtures/. */
const char *test_fixture(const char *name);

/* The contents of a file, followed by a NUL. */
Bytes test_read(const char *path);

/* Frees the model after the test. */
Model *test_keep(Model *model);

#endif

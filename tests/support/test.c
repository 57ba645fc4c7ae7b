#include "tests/support/test.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/faults.h"

/* Only a guard against hangs; tests do not measure speed. */
enum { TIMEOUT_SECONDS = 600, OPEN_FOLDERS = 16 };

Arena test_arena;
Error test_error;

static Suite *suite;
static char *folder;
static VECTOR(Model *) models;

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *walk)
{
    (void)file, (void)kind, (void)walk;
    return remove(path);
}

static void clean_up(void)
{
    faults_disarm();
    if (folder)
        nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    folder = NULL;
    for (size_t i = 0; i < models.count; i++)
        model_free(models.items[i]);
    memset(&models, 0, sizeof models);
    arena_free(&test_arena);
    test_error = (Error){0};
}

void test_register(const char *name, void (*add)(TCase *tcase))
{
    if (!suite)
        suite = suite_create("onnx-preflight");
    TCase *tcase = tcase_create(name);
    tcase_set_timeout(tcase, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(tcase, NULL, clean_up);
    add(tcase);
    suite_add_tcase(suite, tcase);
}

void test_abort(const char *call, const char *file, int line)
{
    ck_abort_msg("%s:%d: %s failed: %s", file, line, call, test_error.message);
    abort();
}

void test_contains(const char *string, const char *words, const char *file, int line)
{
    ck_assert_msg(strstr(string, words), "%s:%d: '%s' is not in '%.1500s'", file, line, words,
                  string);
}

const char *test_path(const char *name)
{
    if (!folder) {
        const char *base = getenv("TMPDIR");
        folder = mkdtemp((char *)arena_printf(&test_arena, "%s/test-XXXXXX", base ? base : "/tmp"));
        ck_assert_ptr_nonnull(folder);
    }
    return arena_printf(&test_arena, "%s/%s", folder, name);
}

const char *test_fixture(const char *name)
{
    const char *fixtures = getenv("FIXTURES");
    return arena_printf(&test_arena, "%s/%s", fixtures ? fixtures : "../fixtures", name);
}

Bytes test_read(const char *path)
{
    Mapping file;
    assert_ok(mapping_open(&file, path, &test_error));
    Bytes copy = file.bytes;
    copy.data = (const uint8_t *)arena_strndup(&test_arena, (const char *)copy.data, copy.size);
    mapping_close(&file);
    return copy;
}

Model *test_keep(Model *model)
{
    VECTOR_PUSH(&test_arena, &models, model);
    return model;
}

int main(void)
{
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

#include "base/output.h"

#include <dirent.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/faults.h"
#include "tests/support/test.h"

static size_t count_files(void)
{
    DIR *folder = opendir(test_path("."));
    ck_assert_ptr_nonnull(folder);
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += !same_string(entry->d_name, ".") && !same_string(entry->d_name, "..");
    closedir(folder);
    return count;
}

static const char *old_file(void)
{
    const char *path = test_path("file");
    assert_ok(output_write_file(path, "old", 3, &test_error));
    return path;
}

START_TEST(nothing_changes_before_the_commit)
{
    const char *path = old_file();
    Output *output;
    assert_ok(output_open(&output, path, &test_error));
    output_write(output, "new", 3);
    ck_assert_str_eq((const char *)test_read(path).data, "old");
    assert_ok(output_commit(&output, 1, &test_error));
    output_free(output);
    ck_assert_str_eq((const char *)test_read(path).data, "new");
    ck_assert_uint_eq(count_files(), 1);
}
END_TEST

START_TEST(an_interrupt_leaves_the_old_file_and_no_other)
{
    static const char megabyte[1 << 20];
    const char *path = old_file();
    pid_t child = fork();
    if (child == 0) {
        Output *output;
        signal(SIGINT, SIG_DFL);
        if (output_open(&output, path, &test_error) == STATUS_OK) {
            output_write(output, megabyte, sizeof megabyte);
            raise(SIGINT);
            output_free(output);
        }
        _exit(0);
    }
    int ending;
    ck_assert_int_eq(waitpid(child, &ending, 0), child);
    ck_assert(WIFSIGNALED(ending));
    ck_assert_str_eq((const char *)test_read(path).data, "old");
    ck_assert_uint_eq(count_files(), 1);
}
END_TEST

START_TEST(a_link_and_the_mode_are_kept)
{
    const char *path = old_file();
    ck_assert_int_eq(chmod(path, 0600), 0);
    ck_assert_int_eq(symlink("file", test_path("link")), 0);
    assert_ok(output_write_file(test_path("link"), "new", 3, &test_error));
    struct stat file;
    ck_assert_int_eq(stat(path, &file), 0);
    ck_assert_uint_eq(file.st_mode & 0777, 0600);
    ck_assert_str_eq((const char *)test_read(path).data, "new");
}
END_TEST

START_TEST(an_impossible_path_is_named)
{
    assert_fails(output_probe(test_path("no/such/file"), &test_error), "no/such/file: No such");
    assert_fails(output_probe(test_path("."), &test_error), "Is a directory");
    assert_fails(output_write_file("/dev/full", "x", 1, &test_error), "No space left");
}
END_TEST

static Status write_large_file(Text *result, void *path, Error *error)
{
    static const char block[100000];
    Output *output;
    TRY(output_open(&output, path, error));
    for (int i = 0; i < 4; i++)
        output_write(output, block, sizeof block);
    Status status = output_commit(&output, 1, error);
    output_free(output);
    ck_assert_uint_eq(count_files(), 1);
    ck_assert_uint_eq(test_read(path).size, 4 * sizeof block);
    text_append(result, "written");
    return status;
}

START_TEST(a_full_disk_leaves_the_earlier_output_whole)
{
    assert_survives_write_faults(write_large_file, (void *)test_path("file"));
}
END_TEST

TEST_CASE(output)
{
    tcase_add_test(tcase, nothing_changes_before_the_commit);
    tcase_add_test(tcase, an_interrupt_leaves_the_old_file_and_no_other);
    tcase_add_test(tcase, a_link_and_the_mode_are_kept);
    tcase_add_test(tcase, an_impossible_path_is_named);
    tcase_add_test(tcase, a_full_disk_leaves_the_earlier_output_whole);
}

#include "base/path.h"

#include "tests/support/test.h"

static const struct {
    const char *path, *folder, *base, *extension;
} paths[] = {
    {"a.onnx", ".", "a.onnx", ".onnx"},
    {"/a", "/", "a", ""},
    {"a.d/b/c.tar.gz", "a.d/b", "c.tar.gz", ".gz"},
    {"a.d/", "a.d", "", ""},
    {"", ".", "", ""},
};

START_TEST(a_path_has_a_folder_a_base_and_an_extension)
{
    char folder[PATH_MAX];
    ck_assert_str_eq(path_copy_folder(folder, paths[_i].path), paths[_i].folder);
    ck_assert_str_eq(path_base(paths[_i].path), paths[_i].base);
    ck_assert_str_eq(path_extension(paths[_i].path), paths[_i].extension);
}
END_TEST

TEST_CASE(path)
{
    tcase_add_loop_test(tcase, a_path_has_a_folder_a_base_and_an_extension, 0, COUNT_OF(paths));
}

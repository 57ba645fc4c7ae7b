/* Lists and data.yaml files, and where their paths lead. */
#include <stdio.h>
#include <unistd.h>

#include "data/labels/label_set.h"
#include "tests/data/files.h"

#define LIST(string)                                                                               \
    {                                                                                              \
        (const uint8_t *)(string), sizeof(string) - 1                                              \
    }

static const Bytes lists[] = {
    LIST("i/é.png\ni/a b.png\n"),
    LIST("./i/é.png\n\n# a comment\n  i/a b.png \t"),
    LIST("\xef\xbb\xbfi\\é.png\r\n.\\i\\a b.png\r\n\x1a"),
    LIST("i/é.png\ri/a b.png\r"),
    LIST("\"C:\\Users\\me\\set\\i\\é.png\"\r\n\"D:/i/a b.png\"\r\n"),
    LIST("\xff\xfei\0/\0\xe9\0.\0p\0n\0g\0\r\0\n\0i\0/\0a\0 \0b\0.\0p\0n\0g\0"),
    LIST("\xfe\xff\0i\0/\0\xe9\0.\0p\0n\0g\0\n\0i\0/\0a\0 \0b\0.\0p\0n\0g"),
};

START_TEST(a_list_reads_the_same_however_it_was_saved)
{
    put_grey("set/i/é.png", 2);
    put_grey("set/i/a b.png", 1);
    ck_assert_str_eq(values_from(put_file("set/list.txt", lists[_i])), "2 1");
}
END_TEST

START_TEST(what_a_list_names_is_never_passed_over_in_silence)
{
    put_text("notes.txt", "hello");
    const char *list = arena_printf(&test_arena, "%s\ngone.png\nnotes.txt\n", put_grey("a.png", 1));
    ck_assert_str_eq(values_from(put_text("list.txt", list)), "1; 2 skipped");
}
END_TEST

static const struct {
    const char *name, *text;
} yamls[] = {
    {"set/data.yaml", "train: images/train\nval: images/val\ntest:\nnames:\n  0: cat\n  1: dog\n"},
    {"set/data.YML",
     "\xef\xbb\xbfpath: .\r\ntrain: images\\train # 2\r\nval: [val.txt]\r\nnames: [cat, dog]"},
    {"set/data.yaml", "train: ../images/train\nval: ../images/val\nnames: ['cat', 'dog']\n"},
    {"set/data.yaml",
     "path: /gone\ntrain: images/train\nval: images/val\nnames: {1: dog}\ndownload: |\n  exit\n"},
    {"coco.yaml", "path: set\ntrain:\n  - images/train/a.png\n  - images/train/b.png\nval: "
                  "val.txt\nnames: [cat, dog]"},
};

static bool uses_file(const Dataset *dataset, const char *name)
{
    const char *paths[] = {test_path("absent.npz"), test_path(name)};
    return dataset_find_own_file(&test_arena, dataset, &(StringList){paths, 2, 2}) == paths[1];
}

START_TEST(a_data_yaml_gives_splits_names_and_labels)
{
    put_grey("set/images/train/a.png", 1);
    put_grey("set/images/train/b.png", 2);
    put_grey("set/images/val/c.1.png", 3);
    put_text("set/labels/val/c.1.txt", "1 0.5 0.25 0.2 0.1\n");
    put_text("set/val.txt", "./images/val/c.1.png\n");
    DataOptions options = data_from(put_text(yamls[_i].name, yamls[_i].text), NULL);

    Dataset *dataset;
    assert_ok(dataset_open(&dataset, pixel_model(), &options, &test_error));
    ck_assert_str_eq(dataset_class_name(dataset, 1), "dog");
    ck_assert_ptr_null(dataset_class_name(dataset, 2));
    LabelSet set;
    assert_ok(label_set_read(&set, &test_arena, dataset, (LabelUse){0}, &test_error));
    LabelList labels = label_set_find(&set, load_sample(dataset, 0).pictures.items);
    ck_assert(labels.count == 1 && labels.items[0].class_index == 1 &&
              labels.items[0].box.y == 0.25F);
    ck_assert(uses_file(dataset, yamls[_i].name));
    ck_assert(uses_file(dataset, "set/labels/val/c.1.txt"));
    ck_assert(uses_file(dataset, "set/labels/../images/val/c.1.png"));
    ck_assert(!uses_file(dataset, "set/images/train/a.png"));
    dataset_free(dataset);

    ck_assert_str_eq(first_values(pixel_model(), &options), "3");
    options.calibrating = true;
    ck_assert_str_eq(first_values(pixel_model(), &options), "1 2");
    options.split = SPLIT_VAL;
    ck_assert_str_eq(first_values(pixel_model(), &options), "3");
    options.split = SPLIT_TEST;
    assert_fails(try_open(pixel_model(), options), "has no 'test' split");
}
END_TEST

static const struct {
    const char *text, *complaint;
} bad_yamls[] = {
    {"val: [a\nnames: x", "line 2 is not valid YAML"},
    {"", "none of the keys"},
    {"- a list", "none of the keys"},
    {"val: absent", "the 'val' split, 'absent', is not under"},
    {"val: &a [*a, *a]", "is not under"},
    {"val: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "nested over 32 deep"},
};

START_TEST(a_bad_data_yaml_is_explained)
{
    assert_fails(
        try_open(pixel_model(), data_from(put_text("data.yaml", bad_yamls[_i].text), NULL)),
        bad_yamls[_i].complaint);
    assert_contains(test_error.message, "data.yaml: ");
}
END_TEST

static const Bytes unreadable_lists[] = {LIST("i\\\xe9.png\r\n"), LIST("a\0.\0p\0n\0g\0")};

START_TEST(another_encoding_is_named_and_not_guessed)
{
    assert_fails(
        try_open(pixel_model(), data_from(put_file("list.txt", unreadable_lists[_i]), NULL)),
        "its encoding is not UTF-8");
    assert_fails(
        try_open(pixel_model(), data_from(put_file("data.yaml", unreadable_lists[_i]), NULL)),
        "its encoding is not UTF-8");
}
END_TEST

/* The working folder is that of another dataset with the same names. */
static void put_two_datasets(void)
{
    put_grey("dogs/train/images/a.png", 1);
    put_grey("dogs/valid/images/a.png", 2);
    put_grey("dogs/images/a.png", 3);
    put_grey("dogs/a.png", 4);
    put_grey("dogs/obj_train_data/b.png", 5);
    put_text("dogs/test.txt", "test/images/a.png");
    put_grey("cats/test/images/a.png", 99);
    ck_assert_int_eq(chdir(test_path("cats")), 0);
}

static const struct {
    const char *name, *text;
    const char *values, *complaint;
} moves[] = {
    {"dogs/d.yaml", "train: train/images\nvalid: valid/images", "2", NULL},
    {"dogs/d.yaml", "val: valid/images\nvalidation: train/images", "2", NULL},
    {"d.yaml", "path: dogs\nval: ../valid/images", "2", NULL},
    {"dogs/d.yaml", "val: /content/dogs-1/valid/images", "2", NULL},
    {"dogs/d.yaml", "path: C:\\sets\\dogs\nval: valid\\images", "2", NULL},
    {"d.yaml", "path: /gone/dogs\nval: valid/images", "2", NULL},
    {"dogs/d.yaml", "train: train/images", NULL, "has no 'val' split"},
    {"dogs/d.yaml", "val: test/images", NULL, "is not under"},
    {"dogs/d.yaml", "path: .\nval: test/images", NULL, "is not under"},
    {"cats/d.yaml", "path: ../dogs\nval: test/images", NULL, "is not under"},
    {"dogs/d.yaml", "train: /gone/day/images\nval: /gone/night/images", NULL, "is not under"},
    {"dogs/d.yaml", "val: test.txt", NULL, "there is no such file"},
    {"dogs/list.txt", "data/obj_train_data/b.png", "5", NULL},
    {"dogs/list.txt", "/gone/valid/images/a.png\n/gone/test/images/a.png", "2; 1 skipped", NULL},
    {"dogs/lists/list.txt", "/gone/valid/images/a.png", "2", NULL},
    {"dogs/valid/list.txt", "/gone/valid/images/a.png", "2", NULL},
    {"dogs/list.txt", "test/images/a.png", "99", NULL},
    {"dogs/list.txt", "/gone/images/a.png", NULL, "could be either"},
    {"dogs/list.txt", "/gone/day/a.png\n/gone/night/a.png", NULL, "either could be"},
};

START_TEST(a_path_that_moved_needs_one_match_in_its_own_split)
{
    put_two_datasets();
    const char *path = put_text(moves[_i].name, moves[_i].text);
    if (moves[_i].values)
        ck_assert_str_eq(values_from(path), moves[_i].values);
    else
        assert_fails(try_open(pixel_model(), data_from(path, NULL)), moves[_i].complaint);
}
END_TEST

START_TEST(a_list_comes_through_a_pipe_once)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    ck_assert_int_gt(dprintf(ends[1], "%s\n%s\n", put_grey("b.png", 2), put_grey("a.png", 1)), 0);
    close(ends[1]);
    DataOptions options = data_from(arena_printf(&test_arena, "/dev/fd/%d", ends[0]), NULL);
    options.pipes = &(PipeCache){.arena = &test_arena};
    ck_assert_str_eq(first_values(pixel_model(), &options), "2 1");
    ck_assert_str_eq(first_values(pixel_model(), &options), "2 1");
    options.pipes = NULL;
    assert_fails(try_open(pixel_model(), options), "nothing came through the pipe");
    close(ends[0]);
}
END_TEST

TEST_CASE(paths)
{
    tcase_add_loop_test(tcase, a_list_reads_the_same_however_it_was_saved, 0, COUNT_OF(lists));
    tcase_add_test(tcase, what_a_list_names_is_never_passed_over_in_silence);
    tcase_add_loop_test(tcase, a_data_yaml_gives_splits_names_and_labels, 0, COUNT_OF(yamls));
    tcase_add_loop_test(tcase, a_bad_data_yaml_is_explained, 0, COUNT_OF(bad_yamls));
    tcase_add_loop_test(tcase, another_encoding_is_named_and_not_guessed, 0,
                        COUNT_OF(unreadable_lists));
    tcase_add_loop_test(tcase, a_path_that_moved_needs_one_match_in_its_own_split, 0,
                        COUNT_OF(moves));
    tcase_add_test(tcase, a_list_comes_through_a_pipe_once);
}

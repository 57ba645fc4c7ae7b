#include <png.h>
#include <unistd.h>

#include "data/samples.h"
#include "tests/data/files.h"
#include "tests/support/faults.h"

static Model *pixel_model(void)
{
    return sketch("input x uint8[1,3,4,4]; y = Identity(x); output y");
}

static const char *values_from(const char *path)
{
    DataOptions options = data_from(path, NULL);
    return first_values(pixel_model(), &options);
}

START_TEST(a_folder_is_searched_by_content)
{
    put_grey("set/a.PNG", 1);
    put_grey("set/b/deep/no extension", 2);
    put_grey("set/c.jpg", 3);
    put_grey("set/写真 é.png", 4);
    put_grey("set/\xff.png", 5);
    put_text("set/a.txt", "0 0.5 0.5 1 1");
    put_text("set/BMW.csv", "BMW,330,and a header that only begins like a bitmap");
    put_text("set/._c.jpg", "resource fork");
    put_grey("set/.thumbnails/t.png", 99);
    put_file("set/labels.cache", make_npy("|O", "()", false, "", 0));
    ck_assert_int_eq(symlink("..", test_path("set/b/loop")), 0);
    ck_assert_str_eq(values_from(test_path("set")), "1 2 3 4 5");
    ck_assert_str_eq(values_from(test_path("set/c.jpg")), "3");
}
END_TEST

/* Its header and its end are whole, so the damage shows only in decoding. */
static void put_rotten(const char *name)
{
    Image image = solid_image(4, 4, 9, 9, 9);
    Bytes file = make_png(&image, PNG_COLOR_TYPE_RGB, 8, false, 0);
    ((uint8_t *)memmem(file.data, file.size, "IDAT", 4))[8] ^= 0xFF;
    put_file(name, file);
}

START_TEST(damaged_files_are_skipped_and_named)
{
    put_grey("set/a.png", 1);
    put_text("set/b.jpg", "");
    put_text("set/c.JPG", "<html>404</html>");
    put_rotten("set/d.png");
    put_grey("set/e.png", 2);
    ck_assert_int_eq(symlink("nowhere", test_path("set/f.png")), 0);
    DataOptions options = data_from(test_path("set"), NULL);
    ck_assert_str_eq(first_values(pixel_model(), &options), "1 2; 4 skipped");

    Dataset *dataset;
    assert_ok(dataset_open(&dataset, pixel_model(), &options, &test_error));
    ck_assert(load_sample(dataset, 1).is_skipped);
    ck_assert(load_sample(dataset, 1).is_skipped);
    StringList skipped = dataset_skipped(&test_arena, dataset);
    ck_assert_uint_eq(skipped.count, 4);
    assert_contains(skipped.items[0], "b.jpg: the file is empty");
    assert_contains(skipped.items[1], "c.JPG: the content is not JPEG");
    assert_contains(skipped.items[2], "f.png: No such file");
    assert_contains(skipped.items[3], "d.png: the PNG file is damaged");
    dataset_free(dataset);
}
END_TEST

static Status ignore_sample(void *user, const Sample *sample, size_t worker, Error *error)
{
    (void)user, (void)sample, (void)worker, (void)error;
    return STATUS_OK;
}

START_TEST(no_usable_sample_says_what_was_looked_for)
{
    put_text("none/notes.txt", "hello");
    assert_fails(try_open(pixel_model(), data_from(test_path("none"), NULL)), "no usable sample");
    assert_contains(test_error.hint, "JPEG, PNG, BMP and WebP images, .npy and .npz");
    put_text("bad/a.jpg", "");
    assert_fails(try_open(pixel_model(), data_from(test_path("bad"), NULL)),
                 "a.jpg: the file is empty");
    assert_fails(try_open(pixel_model(), data_from(test_path("absent"), NULL)), "No such file");
    assert_fails(try_open(pixel_model(), data_from(put_file("x.bin", TEXT("ab\0\1\0")), NULL)),
                 "is not a JPEG");

    put_rotten("late/a.png");
    Dataset *dataset;
    DataOptions options = data_from(test_path("late"), NULL);
    assert_ok(dataset_open(&dataset, pixel_model(), &options, &test_error));
    SampleSet samples = all_samples(dataset);
    assert_fails(for_each_sample(&(Workers){0}, &samples, ignore_sample, NULL, &test_error),
                 "no usable sample");
    dataset_free(dataset);
}
END_TEST

START_TEST(a_limit_picks_evenly)
{
    for (uint8_t i = 0; i < 12; i++)
        put_grey(arena_printf(&test_arena, "set/%d/%02d.png", i / 4, i), i);
    DataOptions options = data_from(test_path("set"), NULL);
    options.limit = 3;
    ck_assert_str_eq(first_values(pixel_model(), &options), "2 6 10");
    options.limit = 100;
    ck_assert_str_eq(first_values(pixel_model(), &options), "0 1 2 3 4 5 6 7 8 9 10 11");
}
END_TEST

START_TEST(a_limit_spans_a_very_long_list)
{
    Text list = {0};
    for (int i = 0; i < 6000; i++)
        text_printf(&list, "%d.png\n", i / 2000);
    for (uint8_t i = 0; i < 3; i++)
        put_grey(arena_printf(&test_arena, "%d.png", i), i);
    DataOptions options = data_from(put_text("list", text_finish(&list, &test_arena)), NULL);
    options.limit = 6;
    ck_assert_str_eq(first_values(pixel_model(), &options), "0 0 1 1 2 2");
}
END_TEST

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
    LIST("i\\\xe9.png\r\ni\\a b.png\r\n"),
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
    bool has_labels;
    assert_ok(dataset_find_labels(&has_labels, dataset, &test_error));
    ck_assert(has_labels);
    LabelList labels;
    assert_ok(picture_read_labels(&labels, &test_arena, load_sample(dataset, 0).pictures.items,
                                  false, &test_error));
    ck_assert(labels.count == 1 && labels.items[0].class_index == 1 &&
              labels.items[0].box.y == 0.25F);
    ck_assert(dataset_uses_file(dataset, test_path(yamls[_i].name)));
    ck_assert(dataset_uses_file(dataset, test_path("set/labels/val/c.1.txt")));
    ck_assert(dataset_uses_file(dataset, test_path("set/labels/../images/val/c.1.png")));
    ck_assert(!dataset_uses_file(dataset, test_path("set/images/train/a.png")));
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

static const char *named(const char *input, const char *name)
{
    return arena_printf(&test_arena, "%s=%s", input, test_path(name));
}

START_TEST(several_inputs_are_paired_in_order)
{
    Model *stereo = sketch("input l uint8[1,3,4,4]; input r uint8[1,3,4,4]; input gain float32[1]\n"
                           "y = Add(l, r); output y");
    for (uint8_t i = 1; i <= 3; i++) {
        put_grey(arena_printf(&test_arena, "left/%d.png", i), i);
        put_grey(arena_printf(&test_arena, "right/%d.png", i), 10 * i);
    }
    put_text("left/2.png", "");
    put_file("gain.npy", make_npy("<f4", "(1,)", false, &(float){0.5F}, sizeof(float)));
    const char *left = named("l", "left"), *right = named("r", "right"),
               *gain = named("gain", "gain.npy");
    DataOptions options = data_from(left, right, gain, NULL);
    ck_assert_str_eq(first_values(stereo, &options), "0.5+1+10 0.5+3+30; 1 skipped");

    assert_fails(try_open(stereo, data_from(left, gain, NULL)), "no data was given for input 'r'");
    assert_fails(try_open(stereo, data_from(named("L", "left"), NULL)),
                 "the model has 'l', 'r', 'gain'");
    assert_fails(try_open(stereo, data_from(test_path("left"), NULL)), "images can feed one input");
    put_grey("right/4.png", 40);
    assert_fails(try_open(stereo, options), "has 3 samples but");
}
END_TEST

static const char *fingerprint_of(const char *folder)
{
    Dataset *dataset;
    DataOptions options = data_from(test_path(folder), NULL);
    assert_ok(dataset_open(&dataset, pixel_model(), &options, &test_error));
    const char *fingerprint = arena_strdup(&test_arena, dataset_fingerprint(dataset));
    dataset_free(dataset);
    return fingerprint;
}

START_TEST(the_fingerprint_follows_the_samples_not_the_folder)
{
    put_grey("here/a.png", 1);
    put_grey("there/a.png", 1);
    put_grey("other/b.png", 1);
    ck_assert_str_eq(fingerprint_of("here"), fingerprint_of("there"));
    ck_assert_str_ne(fingerprint_of("here"), fingerprint_of("other"));
}
END_TEST

typedef struct {
    Model *model;
    DataOptions options;
} Request;

static Status describe_sample(void *user, const Sample *sample, size_t worker, Error *error)
{
    (void)worker;
    Arena arena = {0};
    LabelList labels = {0};
    Status status = STATUS_OK;
    if (sample->pictures.count > 0)
        status = picture_read_labels(&labels, &arena, sample->pictures.items, false, error);
    text_printf(user, "%g %zu, ", tensor_real(sample->inputs.items[0].tensor, 0), labels.count);
    arena_free(&arena);
    return status;
}

static Status read_all(Text *result, void *user, Error *error)
{
    const Request *request = user;
    Dataset *dataset;
    TRY(dataset_open(&dataset, request->model, &request->options, error));
    SampleSet samples = all_samples(dataset);
    Status status =
        for_each_sample(&(Workers){.threads = 1}, &samples, describe_sample, result, error);
    text_printf(result, "%s %s", dataset_preprocessing(dataset), dataset_fingerprint(dataset));
    dataset_free(dataset);
    return status;
}

START_TEST(running_out_of_memory_is_survived)
{
    Image image = solid_image(6, 2, 7, 7, 7);
    put_file("images/a.jpg", make_jpeg(&image, JPEG_PLAIN, 6));
    put_text("labels/a.txt", "0 0.5 0.5 1 1\n");
    put_rotten("images/b.png");
    put_text("list.txt", "images\\a.jpg\nimages/b.png\ngone.png\n");
    Member member = {"x.npy", make_npy("|u1", "(2, 3, 4, 4)", false, (uint8_t[96]){5}, 96)};
    const DataOptions options[] = {
        data_from(put_text("data.yaml", "val: [list.txt, images]\nnames: [a]\n"), NULL),
        data_from(put_zip("a.npz", &member, 1, true), NULL),
        data_from(put_zip("b.npz", &member, 1, false), NULL),
        {.random = true, .limit = 1},
    };
    assert_survives_allocation_faults(read_all, &(Request){pixel_model(), options[_i]});
}
END_TEST

TEST_CASE(listing)
{
    tcase_add_test(tcase, a_folder_is_searched_by_content);
    tcase_add_test(tcase, damaged_files_are_skipped_and_named);
    tcase_add_test(tcase, no_usable_sample_says_what_was_looked_for);
    tcase_add_test(tcase, a_limit_picks_evenly);
    tcase_add_test(tcase, a_limit_spans_a_very_long_list);
    tcase_add_loop_test(tcase, a_list_reads_the_same_however_it_was_saved, 0, COUNT_OF(lists));
    tcase_add_test(tcase, what_a_list_names_is_never_passed_over_in_silence);
    tcase_add_loop_test(tcase, a_data_yaml_gives_splits_names_and_labels, 0, COUNT_OF(yamls));
    tcase_add_loop_test(tcase, a_bad_data_yaml_is_explained, 0, COUNT_OF(bad_yamls));
    tcase_add_test(tcase, several_inputs_are_paired_in_order);
    tcase_add_test(tcase, the_fingerprint_follows_the_samples_not_the_folder);
    tcase_add_loop_test(tcase, running_out_of_memory_is_survived, 0, 4);
}

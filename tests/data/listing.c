#include <png.h>
#include <unistd.h>

#include "data/labels/label_set.h"
#include "data/samples.h"
#include "tests/data/files.h"
#include "tests/support/faults.h"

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

START_TEST(links_double_no_picture)
{
    put_grey("set/val/a/1.png", 1);
    put_grey("set/val/b/2.png", 2);
    put_grey("set/train/9.png", 9);
    put_grey("store/3.png", 3);
    put_grey("set/val/.blobs/4", 4);
    const char *const links[][2] = {{"../b", "a/b"},
                                    {"../a", "b/a"},
                                    {"..", "up"},
                                    {"a/1.png", "c.png"},
                                    {"../../store", "d"},
                                    {"../../store", "e"},
                                    {"../../store/3.png", "f.png"},
                                    {".blobs/4", "g.png"}};
    for (size_t i = 0; i < COUNT_OF(links); i++)
        ck_assert_int_eq(
            symlink(links[i][0], test_path(arena_printf(&test_arena, "set/val/%s", links[i][1]))),
            0);
    ck_assert_str_eq(values_from(test_path("set/val")), "1 2 3 4");

    put_text("set/data.yaml", "val: [val/b, val, val/d, ../store]");
    ck_assert_str_eq(values_from(test_path("set/data.yaml")), "2 1 3 4");
}
END_TEST

static const char *notes_on(const char *folder)
{
    Dataset *dataset;
    DataOptions options = data_from(test_path(folder), NULL);
    assert_ok(dataset_open(&dataset, pixel_model(), &options, &test_error));
    StringList notes = dataset_notes(&test_arena, dataset);
    const char *first = arena_strdup(&test_arena, notes.count > 0 ? notes.items[0] : "");
    dataset_free(dataset);
    return first;
}

START_TEST(pictures_that_are_not_read_are_counted)
{
    Image thumbnail = solid_image(2, 2, 9, 9, 9);
    put_text("set/a.heic", "?");
    put_text("set/b.HEIC", "?");
    put_file("set/c.dng", make_tiff(&thumbnail, TIFF_PLAIN, 1));
    assert_fails(try_open(pixel_model(), data_from(test_path("set"), NULL)), "2 .heic, 1 .dng");
    assert_fails(try_open(pixel_model(), data_from(test_path("set/c.dng"), NULL)), "only JPEG");
    put_grey("set/d.png", 1);
    ck_assert_str_eq(values_from(test_path("set")), "1");
    assert_contains(notes_on("set"), "2 .heic, 1 .dng");
}
END_TEST

START_TEST(a_cache_of_arrays_has_no_vote)
{
    Bytes array = make_npy("|u1", "(4, 4, 3)", false, (uint8_t[48]){7}, 48);
    put_grey("set/a.png", 1);
    put_file("set/a.npy", array);
    put_file("set/train.cache", array);
    ck_assert_str_eq(values_from(test_path("set")), "1");
    ck_assert_str_eq(notes_on("set"), "");
    put_file("set/b.npy", array);
    assert_contains(notes_on("set"), "passed over 1 array");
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
    assert_contains(test_error.hint, "WebP or TIFF images, .npy and .npz");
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

static const char *fingerprint_at(FingerprintDepth depth, const char *folder)
{
    Dataset *dataset;
    DataOptions options = data_from(test_path(folder), NULL);
    assert_ok(dataset_open(&dataset, pixel_model(), &options, &test_error));
    const char *fingerprint;
    assert_ok(dataset_fingerprint(&fingerprint, &test_arena, dataset, depth, &test_error));
    dataset_free(dataset);
    return fingerprint;
}

static const char *fingerprint_of(const char *folder)
{
    return fingerprint_at(FINGERPRINT_CONTENTS, folder);
}

/* Statistics of the first release hold the SHA-256 of "/1/1\na.bmp/102/0\n" for this folder. */
START_TEST(the_fingerprint_of_names_stays_as_it_was_stored)
{
    Image image = solid_image(4, 4, 1, 2, 3);
    put_file("set/a.bmp", make_bmp(&image, 24, false));
    ck_assert_str_eq(fingerprint_at(FINGERPRINT_NAMES, "set"),
                     "951d62323f5684f9a70eab48c4c0dd76917452d3bd2659298b293ac4f8d3e5c6");
}
END_TEST

START_TEST(pictures_of_one_name_and_size_are_told_apart)
{
    put_grey("dark/a.png", 100);
    put_grey("light/a.png", 101);
    ck_assert_str_eq(fingerprint_at(FINGERPRINT_NAMES, "dark"),
                     fingerprint_at(FINGERPRINT_NAMES, "light"));
    ck_assert_str_ne(fingerprint_of("dark"), fingerprint_of("light"));
}
END_TEST

START_TEST(the_fingerprint_follows_the_samples_not_the_folder)
{
    put_grey("here/a.png", 1);
    put_grey("there/a.png", 1);
    put_grey("other/b.png", 1);
    ck_assert_str_eq(fingerprint_of("here"), fingerprint_of("there"));
    ck_assert_str_ne(fingerprint_of("here"), fingerprint_of("other"));
    put_file("here/x.npy", make_npy("|u1", "(2, 3, 4, 4)", false, (uint8_t[96]){[95] = 1}, 96));
    put_file("there/x.npy", make_npy("|u1", "(2, 3, 4, 4)", false, (uint8_t[96]){[95] = 1}, 96));
    put_file("other/x.npy", make_npy("|u1", "(2, 3, 4, 4)", false, (uint8_t[96]){[95] = 2}, 96));
    ck_assert_str_eq(fingerprint_of("here/x.npy"), fingerprint_of("there/x.npy"));
    ck_assert_str_ne(fingerprint_of("here/x.npy"), fingerprint_of("other/x.npy"));
}
END_TEST

typedef struct {
    Model *model;
    DataOptions options;
} Request;

static Status describe_sample(void *user, const Sample *sample, size_t worker, Error *error)
{
    (void)worker, (void)error;
    text_printf(user, "%g, ", tensor_real(sample->inputs.items[0].tensor, 0));
    return STATUS_OK;
}

static Status describe_dataset(Text *result, Arena *arena, Dataset *dataset, Error *error)
{
    SampleSet samples = all_samples(dataset);
    LabelSet labels;
    const char *fingerprint;
    TRY(for_each_sample(&(Workers){.threads = 1}, &samples, describe_sample, result, error));
    TRY(label_set_read(&labels, arena, dataset, (LabelUse){0}, error));
    TRY(dataset_fingerprint(&fingerprint, arena, dataset, FINGERPRINT_CONTENTS, error));
    text_printf(result, "%zu %s %s", labels.objects, dataset_preprocessing(dataset), fingerprint);
    return STATUS_OK;
}

static Status read_all(Text *result, void *user, Error *error)
{
    const Request *request = user;
    Dataset *dataset;
    TRY(dataset_open(&dataset, request->model, &request->options, error));
    Arena arena = {0};
    Status status = describe_dataset(result, &arena, dataset, error);
    arena_free(&arena);
    dataset_free(dataset);
    return status;
}

START_TEST(running_out_of_memory_is_survived)
{
    Image image = solid_image(6, 2, 7, 7, 7);
    put_file("images/a.jpg", make_jpeg(&image, JPEG_PLAIN, 6));
    put_text("labels/a.txt", "0 0.5 0.5 1 1\n");
    put_rotten("images/b.png");
    put_file("images/c.tif", make_tiff(&image, TIFF_PLAIN, 6));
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
    tcase_add_test(tcase, links_double_no_picture);
    tcase_add_test(tcase, pictures_that_are_not_read_are_counted);
    tcase_add_test(tcase, a_cache_of_arrays_has_no_vote);
    tcase_add_test(tcase, damaged_files_are_skipped_and_named);
    tcase_add_test(tcase, no_usable_sample_says_what_was_looked_for);
    tcase_add_test(tcase, a_limit_picks_evenly);
    tcase_add_test(tcase, a_limit_spans_a_very_long_list);
    tcase_add_test(tcase, several_inputs_are_paired_in_order);
    tcase_add_test(tcase, the_fingerprint_of_names_stays_as_it_was_stored);
    tcase_add_test(tcase, pictures_of_one_name_and_size_are_told_apart);
    tcase_add_test(tcase, the_fingerprint_follows_the_samples_not_the_folder);
    tcase_add_loop_test(tcase, running_out_of_memory_is_survived, 0, 4);
}

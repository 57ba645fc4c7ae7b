#include "data/array/npy.h"
#include "tests/data/files.h"

static const float counting[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};

static Model *taking(const char *type)
{
    return sketch("input x %s; y = Identity(x); output y", type);
}

static Bytes floats(const char *shape, size_t count)
{
    return make_npy("<f4", shape, false, counting, count * sizeof(float));
}

/* Such as "float32[1,2] 0 1; float32[1,2] 2 3". */
static const char *contents(const Model *model, const char *path)
{
    Dataset *dataset;
    DataOptions options = data_from(path, NULL);
    assert_ok(dataset_open(&dataset, model, &options, &test_error));
    Text text = {0};
    for (size_t i = 0; i < dataset_count(dataset); i++) {
        Sample sample = load_sample(dataset, i);
        for (size_t k = 0; k < sample.inputs.count; k++) {
            const Tensor *tensor = sample.inputs.items[k].tensor;
            text_printf(&text, "%s%s",
                        k > 0   ? ", "
                        : i > 0 ? "; "
                                : "",
                        element_name(tensor->type));
            text_append_dims(&text, tensor->rank, tensor->dims);
            for (size_t e = 0; e < tensor->count; e++)
                text_printf(&text, " %g", tensor_real(tensor, e));
        }
    }
    dataset_free(dataset);
    return text_finish(&text, &test_arena);
}

static const struct {
    const char *input, *shape;
    size_t count;
    const char *samples;
} cuts[] = {
    {"float32[1,2]", "(1, 2)", 2, "float32[1,2] 0 1"},
    {"float32[1,2]", "(2,)", 2, "float32[1,2] 0 1"},
    {"float32[1,2]", "(2, 2)", 4, "float32[1,2] 0 1; float32[1,2] 2 3"},
    {"float32[1,2]", "(2, 1, 2)", 4, "float32[1,2] 0 1; float32[1,2] 2 3"},
    {"float32[2,1]", "(5, 1)", 5, "float32[2,1] 0 1; float32[2,1] 2 3"},
    {"float32[batch,2]", "(2, 2)", 4, "float32[1,2] 0 1; float32[1,2] 2 3"},
    {"float32[time,2]", "(2, 2)", 4, "float32[2,2] 0 1 2 3"},
    {"float32[]", "()", 1, "float32[] 0"},
    {"float32[?,2]", "(0, 2)", 0, "float32[0,2]"},
    {"float32", "(1, 1, 2)", 2, "float32[1,1,2] 0 1"},
    {"float16[2]", "(2L,)", 2, "float16[2] 0 1"},
};

START_TEST(an_array_is_one_sample_or_a_stack)
{
    Member member = {"arr_0.npy", floats(cuts[_i].shape, cuts[_i].count)};
    Model *model = taking(cuts[_i].input);
    ck_assert_str_eq(contents(model, put_file("a.npy", member.content)), cuts[_i].samples);
    ck_assert_str_eq(contents(model, put_zip("stored.npz", &member, 1, false)), cuts[_i].samples);
    ck_assert_str_eq(contents(model, put_zip("packed.NPZ", &member, 1, true)), cuts[_i].samples);
}
END_TEST

START_TEST(byte_order_and_column_order_do_not_matter)
{
    Member member = {"x.npy", make_npy(">i2", "(2, 3)", true, "\0\1\0\4\0\2\0\5\0\3\1\0", 12)};
    const char *path = put_file("a.npy", member.content);
    ck_assert_str_eq(contents(taking("int64[2,3]"), path), "int64[2,3] 1 2 3 4 5 256");
    ck_assert_str_eq(contents(taking("int64[1,3]"), put_zip("a.npz", &member, 1, false)),
                     "int64[1,3] 1 2 3; int64[1,3] 4 5 256");

    Dataset *dataset;
    DataOptions options = data_from(path, NULL);
    assert_ok(dataset_open(&dataset, taking("uint8[2,3]"), &options, &test_error));
    assert_fails(dataset_load(&(Sample){0}, &test_arena, dataset, 0, &test_error),
                 "256 does not fit input 'x'");
    dataset_free(dataset);
}
END_TEST

static Model *two_inputs(void)
{
    return sketch("input a float32[1,?]; input \"in/b\" int64[1]; y = Identity(a); output y");
}

START_TEST(archives_are_keyed_by_input_name)
{
    Member members[] = {{"in/b.npy", make_npy("<i4", "(1,)", false, &(int32_t){7}, 4)},
                        {"label.npy", make_npy("|O", "()", false, "", 0)},
                        {"a.npy", floats("(1, 2)", 2)}};
    put_zip("set/0.npz", members, COUNT_OF(members), false);
    members[2].content = floats("(1, 3)", 3);
    put_zip("set/1.npz", members, COUNT_OF(members), true);
    put_text("set/2.npz", "PK cut off");
    put_grey("set/preview.png", 1);
    ck_assert_str_eq(contents(two_inputs(), test_path("set")),
                     "float32[1,2] 0 1, int64[1] 7; float32[1,3] 0 1 2, int64[1] 7");
    assert_fails(try_open(two_inputs(), data_from(put_zip("b.npz", members, 2, false), NULL)),
                 "b.npz: has no array for input 'a', only 'in/b', 'label'");
}
END_TEST

START_TEST(test_data_sets_feed_inputs_by_name_or_place)
{
    /* TensorProtos: sizes, type, perhaps a name, and the elements. */
    Bytes one_float = TEXT("\x08\x01\x08\x01\x10\x01\x4a\x04\0\0\x80\x3f");
    put_file("case/test_data_set_0/input_0.pb", one_float);
    put_file("case/test_data_set_0/input_1.pb", TEXT("\x08\x01\x10\x07\x38\x05"));
    put_file("case/test_data_set_0/output_0.pb", one_float);
    put_file("case/test_data_set_1/input_0.pb", TEXT("\x08\x01\x10\x07\x38\x06\x42\x04in/b"));
    put_file("case/test_data_set_1/input_1.pb",
             TEXT("\x08\x01\x08\x01\x10\x01\x42\x01\x61\x4a\x04\0\0\0\x40"));
    put_text("case/model.onnx", "not a sample");
    ck_assert_str_eq(contents(two_inputs(), test_path("case")),
                     "float32[1,1] 1, int64[1] 5; float32[1,1] 2, int64[1] 6");
    ck_assert_str_eq(contents(two_inputs(), test_path("case/test_data_set_0")),
                     "float32[1,1] 1, int64[1] 5");
}
END_TEST

START_TEST(a_misfit_shows_both_shapes)
{
    DataOptions options = data_from(put_file("a.npy", floats("(1, 2, 2, 3)", 12)), NULL);
    assert_fails(try_open(taking("float32[n,3,2,2]"), options),
                 "a.npy: the array is float32[1,2,2,3], but input 'x' is float32[n,3,2,2]");
    options = data_from(put_file("b.npy", make_npy("|u1", "(2,)", false, "ab", 2)), NULL);
    assert_fails(try_open(taking("float32[2]"), options),
                 "the array is uint8[2], but input 'x' is float32[2]");
}
END_TEST

static const struct {
    const char *type, *shape, *complaint;
} bad_headers[] = {
    {"<f4", "(2,)", "cut off"},
    {"<f4", "(4611686018427387904, 4)", "cut off"},
    {"<f4", "(99999999999999999999999,)", "cut off"},
    {"<f4", "(-1,)", "damaged"},
    {"<f4", "1", "damaged"},
    {"|O", "(1,)", "pickled objects"},
    {"<U1", "(1,)", "not plain numbers"},
    {"<f16", "(1,)", "not plain numbers"},
};

START_TEST(a_bad_header_is_refused)
{
    Bytes file =
        make_npy(bad_headers[_i].type, bad_headers[_i].shape, false, counting, sizeof(float));
    ArrayHeader header;
    assert_fails(npy_parse_header(&header, file, file.size, &test_error),
                 bad_headers[_i].complaint);
    for (size_t size = 0; size < file.size; size++)
        ck_assert_int_eq(npy_parse_header(&header, (Bytes){file.data, size}, size, &test_error),
                         STATUS_INVALID);
}
END_TEST

/* Overwrites bytes at an offset from a marker in an archive. */
static const char *altered_archive(bool is_compressed, size_t padding, const char *marker,
                                   size_t offset, uint32_t value)
{
    Member members[] = {{"x.npy", floats("(12,)", 12)},
                        {"padding", {arena_alloc(&test_arena, padding, 1), padding}}};
    for (size_t i = 0, noise = 1; i < padding; i++, noise = noise * 6364136223846793005U + 1)
        ((uint8_t *)members[1].content.data)[i] = (uint8_t)(noise >> 56);
    Mapping file;
    assert_ok(mapping_open(&file, put_zip("a.npz", members, 2, is_compressed), &test_error));
    Bytes copy = {arena_copy(&test_arena, file.bytes.data, file.bytes.size, 1), file.bytes.size};
    mapping_close(&file);
    memcpy((uint8_t *)memmem(copy.data, copy.size, marker, strlen(marker)) + offset, &value,
           sizeof value);
    return put_file("a.npz", copy);
}

START_TEST(bombs_and_damaged_archives_are_refused)
{
    enum { SIZE_FIELD = 24 };
    Model *model = taking("float32[?]");
    assert_fails(
        try_open(model, data_from(altered_archive(true, 1, "PK\1\2", SIZE_FIELD, 1 << 30), NULL)),
        "claims more than the archive can hold");
    assert_fails(
        try_open(model,
                 data_from(altered_archive(true, 2 << 20, "PK\1\2", SIZE_FIELD, 3 << 29), NULL)),
        "over the limit of 1 GiB");
    assert_fails(try_open(model, data_from(altered_archive(false, 1, "}\n", 8, 12345), NULL)),
                 "damaged");
}
END_TEST

START_TEST(noise_is_seeded_and_fits_the_inputs)
{
    Model *model = sketch("input image float32[n,3,h,64]; input ids int64[n,length]\n"
                          "input mask bool[n,length]; y = Identity(image); output y");
    Dataset *dataset;
    assert_ok(
        dataset_open(&dataset, model, &(DataOptions){.random = true, .limit = 2}, &test_error));
    ck_assert(dataset_is_random(dataset) && dataset_count(dataset) == 2);
    NamedTensor *inputs = load_sample(dataset, 0).inputs.items;
    ck_assert_uint_eq(inputs[0].tensor->count, 3 * 64 * 64);
    ck_assert(tensor_same_shape(inputs[1].tensor, inputs[2].tensor));
    ck_assert(tensor_equal(inputs[0].tensor, load_sample(dataset, 0).inputs.items[0].tensor));
    ck_assert(!tensor_equal(inputs[0].tensor, load_sample(dataset, 1).inputs.items[0].tensor));
    dataset_free(dataset);
    assert_fails(try_open(taking("float32"), (DataOptions){.random = true}), "declares no shape");
    assert_fails(try_open(taking("float32[99999,99999]"), (DataOptions){.random = true}),
                 "limit of 1 GiB");
}
END_TEST

START_TEST(sizes_with_a_placeholder_for_a_name_are_not_tied_together)
{
    Dataset *dataset;
    assert_ok(dataset_open(&dataset, taking("float32[None,3,None,None]"),
                           &(DataOptions){.random = true}, &test_error));
    ck_assert_uint_eq(load_sample(dataset, 0).inputs.items[0].tensor->count, 3 * 640 * 640);
    dataset_free(dataset);
}
END_TEST

TEST_CASE(arrays)
{
    tcase_add_loop_test(tcase, an_array_is_one_sample_or_a_stack, 0, COUNT_OF(cuts));
    tcase_add_test(tcase, byte_order_and_column_order_do_not_matter);
    tcase_add_test(tcase, archives_are_keyed_by_input_name);
    tcase_add_test(tcase, test_data_sets_feed_inputs_by_name_or_place);
    tcase_add_test(tcase, a_misfit_shows_both_shapes);
    tcase_add_loop_test(tcase, a_bad_header_is_refused, 0, COUNT_OF(bad_headers));
    tcase_add_test(tcase, bombs_and_damaged_archives_are_refused);
    tcase_add_test(tcase, noise_is_seeded_and_fits_the_inputs);
    tcase_add_test(tcase, sizes_with_a_placeholder_for_a_name_are_not_tied_together);
}

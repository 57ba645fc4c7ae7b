#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/io.h"
#include "tests/io/handmade.h"
#include "tests/support/faults.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

enum { SIZE = 2000, OFFSET = 3, DATA_LOCATION_FIELD = 14 };

static Bytes entry(const char *key, const char *value)
{
    return bytes_field(TENSOR_EXTERNAL, JOIN(string_field(1, key), string_field(2, value)));
}

/* Writes model.onnx, and `file` with the bytes 0, 1, 2... */
static Model *model_naming(const char *location, const char *offset, const char *file)
{
    uint8_t weights[OFFSET + SIZE];
    for (size_t i = 0; i < sizeof weights; i++)
        weights[i] = (uint8_t)i;
    assert_ok(output_write_file(test_path(file), weights, sizeof weights, &test_error));
    Bytes place = JOIN(entry("location", location), entry("offset", offset),
                       number_field(DATA_LOCATION_FIELD, 1));
    Bytes bytes = model_around(initializer(ELEMENT_UINT8, SIZE, place));
    assert_ok(output_write_file(test_path("model.onnx"), bytes.data, bytes.size, &test_error));
    Model *model;
    assert_ok(model_read(&model, test_path("model.onnx"), &test_error));
    return test_keep(model);
}

static void assert_whole(const char *name, const char *side_file)
{
    Model *model;
    assert_ok(model_read(&model, test_path(name), &test_error));
    assert_ok(model_require_data(test_keep(model), &test_error));
    const Tensor *weight = value_named(model, "w")->initializer;
    ck_assert_str_eq(weight->side_file, side_file);
    ck_assert_int_eq(tensor_int(weight, SIZE - 1), (OFFSET + SIZE - 1) % 256);
}

START_TEST(a_copy_gets_its_own_side_file)
{
    assert_ok(model_write(model_naming("w.bin", "3", "w.bin"), test_path("b.onnx"), &test_error));
    ck_assert_int_eq(remove(test_path("w.bin")), 0);
    assert_whole("b.onnx", "b.onnx.data");
}
END_TEST

START_TEST(the_inputs_side_file_is_never_overwritten)
{
    Model *model = model_naming("b.onnx.data", "3", "b.onnx.data");
    assert_ok(model_write(model, test_path("b.onnx"), &test_error));
    assert_whole("b.onnx", "b.onnx.1.data");
    assert_fails(model_write(model, test_path("b.onnx.data"), &test_error), "holds the weights");
    assert_whole("model.onnx", "b.onnx.data");
}
END_TEST

START_TEST(a_link_in_the_folder_is_followed)
{
    ck_assert_int_eq(symlink(test_path("blob"), test_path("w.bin")), 0);
    model_naming("w.bin", "3", "blob");
    assert_whole("model.onnx", "w.bin");
}
END_TEST

START_TEST(a_link_may_leave_the_folder_only_with_the_model)
{
    model_naming("w.bin", "3", "blob");
    ck_assert_int_eq(mkdir(test_path("snapshot"), 0700), 0);
    ck_assert_int_eq(symlink("../model.onnx", test_path("snapshot/linked.onnx")), 0);
    ck_assert_int_eq(link(test_path("model.onnx"), test_path("snapshot/plain.onnx")), 0);
    ck_assert_int_eq(symlink("../blob", test_path("snapshot/w.bin")), 0);
    assert_whole("snapshot/linked.onnx", "w.bin");
    Model *model;
    assert_ok(model_read(&model, test_path("snapshot/plain.onnx"), &test_error));
    assert_fails(model_require_data(test_keep(model), &test_error), "a link to a file outside");
}
END_TEST

START_TEST(a_linked_folder_leads_outside_too)
{
    model_naming("up/blob", "3", "blob");
    ck_assert_int_eq(mkdir(test_path("unpacked"), 0700), 0);
    ck_assert_int_eq(symlink("..", test_path("unpacked/up")), 0);
    ck_assert_int_eq(rename(test_path("model.onnx"), test_path("unpacked/model.onnx")), 0);
    Model *model;
    assert_ok(model_read(&model, test_path("unpacked/model.onnx"), &test_error));
    assert_fails(model_require_data(test_keep(model), &test_error), "'up/blob', outside");
}
END_TEST

static const struct {
    const char *location, *offset, *fault;
} broken[] = {
    {"gone.bin", "3", "gone.bin: No such file"},
    {"w.bin", "4", "side file 'w.bin', which has only 2003"},
    {"w.bin", "18446744073709551615", "which has only 2003"},
    {"w.bin", "-1", "in 'w.bin' that is no number"},
    {"../w.bin", "3", "'../w.bin', outside the model's folder"},
    {"/w.bin", "3", "'/w.bin', outside the model's folder"},
    {"sub", "3", "is a folder"},
};

START_TEST(a_bad_side_file_is_named_and_blocks_writing)
{
    ck_assert_int_eq(mkdir(test_path("sub"), 0700), 0);
    Model *model = model_naming(broken[_i].location, broken[_i].offset, "w.bin");
    assert_fails(model_write(model, test_path("b.onnx"), &test_error), broken[_i].fault);
    ck_assert_int_ne(access(test_path("b.onnx"), F_OK), 0);
}
END_TEST

static Status rewrite_in_place(Text *result, void *path, Error *error)
{
    Model *model;
    TRY(model_read(&model, path, error));
    Status status = model_require_data(model, error);
    if (status == STATUS_OK) {
        text_printf(result, "%d", (int)tensor_int(model->graph->first_initializer->initializer, 0));
        status = model_write(model, path, error);
    }
    model_free(model);
    return status;
}

START_TEST(writing_in_place_survives_faults)
{
    const char *path = model_naming("model.onnx.data", "3", "model.onnx.data")->path;
    assert_survives_write_faults(rewrite_in_place, (void *)path);
    assert_survives_allocation_faults(rewrite_in_place, (void *)path);
    assert_whole("model.onnx", "model.onnx.data");
}
END_TEST

TEST_CASE(side_files)
{
    tcase_add_test(tcase, a_copy_gets_its_own_side_file);
    tcase_add_test(tcase, the_inputs_side_file_is_never_overwritten);
    tcase_add_test(tcase, a_link_in_the_folder_is_followed);
    tcase_add_test(tcase, a_link_may_leave_the_folder_only_with_the_model);
    tcase_add_test(tcase, a_linked_folder_leads_outside_too);
    tcase_add_loop_test(tcase, a_bad_side_file_is_named_and_blocks_writing, 0, COUNT_OF(broken));
    tcase_add_test(tcase, writing_in_place_survives_faults);
}

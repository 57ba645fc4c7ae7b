#include "io/io.h"
#include "ir/check.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "tests/io/handmade.h"
#include "tests/support/faults.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

enum { FUTURE_FIELD = 99 };

static const char varied[] =
    "meta stride 32; input x float32[n,?,4]; input s sequence<int64[2]>; const w float16[2] 1 2\n"
    "function local.Leak { input v; d = LeakyRelu(v) alpha=@slope; output d }\n"
    "a = local.Leak(x) slope=0.5 names=[p,q] gains=[0.5] sizes=[1,2] value=int8[2] -1 1\n"
    "y = If(c) then_branch={ t = Clip(a, _, w); output t } else_branch={ output x }\n"
    "declare a float32[n,3,4]; output y optional<float32>";

static void assert_same(Bytes a, Bytes b)
{
    ck_assert_uint_eq(a.size, b.size);
    ck_assert(memcmp(a.data, b.data, a.size) == 0);
}

START_TEST(an_export_is_written_back_byte_for_byte)
{
    Model *model;
    assert_ok(model_read(&model, test_fixture("detector/model.onnx"), &test_error));
    assert_ok(model_check(test_keep(model), &test_error));
    assert_ok(model_write(model, test_path("copy.onnx"), &test_error));
    assert_same(test_read(test_path("copy.onnx")), test_read(model->path));
}
END_TEST

START_TEST(every_kind_of_thing_survives)
{
    Bytes bytes = encoded(sketch(varied));
    Model *model = decoded(bytes);
    assert_ok(model_check_links(model, &test_error));
    ck_assert_str_eq(operators_of(model), "Leak If{Clip}{}");
    ck_assert_ptr_eq(node_making(model, "t")->inputs[0], value_named(model, "a"));
    ck_assert_ptr_null(node_making(model, "t")->inputs[1]);
    ck_assert(!value_is_defined(value_named(model, "c")));
    ck_assert_ptr_nonnull(node_callee(node_making(model, "a")));
    ck_assert_str_eq(model_metadata(model, "stride"), "32");
    assert_same(encoded(model), bytes);
}
END_TEST

static Bytes with_future_fields(const char *name)
{
    Bytes future = string_field(FUTURE_FIELD, "later");
    Bytes node = JOIN(string_field(NODE_OUTPUT, name), string_field(NODE_OP_TYPE, "Op"),
                      string_field(6, "a doc string"), string_field(7, "ai.onnx"), future);
    Bytes weight = initializer(ELEMENT_INT8, 1, JOIN(string_field(TENSOR_RAW, "x"), future));
    return JOIN(model_around(JOIN(bytes_field(GRAPH_NODE, node), weight, future)), future);
}

START_TEST(unknown_fields_survive_an_edit_and_a_clone)
{
    Model *clone;
    assert_ok(model_clone(&clone, decoded(with_future_fields("old")), &test_error));
    ck_assert(node_is(test_keep(clone)->graph->first, "Op"));
    value_rename(value_named(clone, "old"), "new");
    assert_same(encoded(clone), with_future_fields("new"));
}
END_TEST

START_TEST(fields_newer_than_the_schema_are_understood)
{
    Bytes slope = JOIN(string_field(1, "slope"), number_field(3, 7), number_field(20, 2));
    Bytes function = JOIN(string_field(1, "F"), bytes_field(11, slope), string_field(13, "wide"));
    Bytes call =
        bytes_field(GRAPH_NODE, JOIN(string_field(NODE_OP_TYPE, "F"), string_field(8, "wide")));
    Model *model = decoded(JOIN(model_around(call), bytes_field(MODEL_FUNCTION, function)));
    const Function *callee = node_callee(model->graph->first);
    ck_assert(callee && callee->defaults.count == 1);
    ck_assert_str_eq(callee->overload, "wide");
    ck_assert_int_eq(callee->defaults.items[0].integer, 7);
}
END_TEST

static const Tensor *weight_of(Bytes graph)
{
    return value_named(decoded(model_around(graph)), "w")->initializer;
}

START_TEST(typed_fields_read_as_raw_data_does)
{
    const Tensor *packed =
        weight_of(initializer(ELEMENT_FLOAT, 1, bytes_field(4, LITERAL("\0\0\xc0\x3f"))));
    ck_assert(tensor_real(packed, 0) == 1.5);
    const Tensor *unpacked = weight_of(initializer(ELEMENT_FLOAT, 1, LITERAL("\x25\0\0\xc0\x3f")));
    ck_assert(tensor_equal(packed, unpacked));
    ck_assert(tensor_real(weight_of(initializer(ELEMENT_FLOAT16, 1, number_field(5, 0x3E00))), 0) ==
              1.5);
    ck_assert_int_eq(tensor_int(weight_of(initializer(ELEMENT_INT4, 2, number_field(5, 0xF2))), 1),
                     -1);
}
END_TEST

START_TEST(a_weight_is_not_copied)
{
    Bytes bytes = model_around(initializer(ELEMENT_UINT8, 3, string_field(TENSOR_RAW, "abc")));
    const Tensor *weight = value_named(decoded(bytes), "w")->initializer;
    ck_assert_ptr_eq(weight->payload.data, memmem(bytes.data, bytes.size, "abc", 3));
}
END_TEST

START_TEST(a_short_weight_loads_with_its_fault)
{
    Model *model =
        decoded(model_around(initializer(ELEMENT_FLOAT, 2, string_field(TENSOR_RAW, "abc"))));
    ck_assert_ptr_null(value_constant(value_named(model, "w")));
    assert_fails(model_require_data(model, &test_error), "'w' holds 3 bytes where its type");
}
END_TEST

START_TEST(a_repeated_name_means_its_latest_definition)
{
    Model *model = decoded(encoded(sketch("b = Abs(a); a = One(); a = Two(); c = Neg(a)")));
    ck_assert_str_eq(node_making(model, "b")->inputs[0]->producer->op_type, "One");
    ck_assert_str_eq(node_making(model, "c")->inputs[0]->producer->op_type, "Two");
}
END_TEST

static Status rewrite(Text *result, void *path, Error *error)
{
    Model *model;
    TRY(model_read(&model, path, error));
    Status status = model_write(model, path, error);
    uint64_t size = 0;
    if (status == STATUS_OK)
        status = model_stored_size(&size, model, error);
    text_append_count(result, size);
    model_free(model);
    return status;
}

START_TEST(reading_and_writing_survive_faults)
{
    const char *path = test_path("model.onnx");
    Model *model = sketch(varied);
    assert_ok(model_write(model, path, &test_error));
    assert_survives_allocation_faults(rewrite, (void *)path);
    assert_survives_write_faults(rewrite, (void *)path);
    assert_same(test_read(path), encoded(model));
}
END_TEST

TEST_CASE(round_trip)
{
    tcase_add_test(tcase, an_export_is_written_back_byte_for_byte);
    tcase_add_test(tcase, every_kind_of_thing_survives);
    tcase_add_test(tcase, unknown_fields_survive_an_edit_and_a_clone);
    tcase_add_test(tcase, fields_newer_than_the_schema_are_understood);
    tcase_add_test(tcase, typed_fields_read_as_raw_data_does);
    tcase_add_test(tcase, a_weight_is_not_copied);
    tcase_add_test(tcase, a_short_weight_loads_with_its_fault);
    tcase_add_test(tcase, a_repeated_name_means_its_latest_definition);
    tcase_add_test(tcase, reading_and_writing_survive_faults);
}

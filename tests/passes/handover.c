/* The shield and the exclusions: what another quantizer is kept away from. */
#include "analysis/flow/shield_mark.h"
#include "ir/check.h"
#include "passes/handover/exclusions.h"
#include "passes/handover/shield.h"
#include "tests/support/faults.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

#define IMAGE "input x float32[1,4,8,8]; const w float32[4,4,1,1] ~0.3\n"
#define HEAD                                                                                       \
    IMAGE "const side float32[] 640; a = Conv(x, w); u = Sigmoid(a); b = Mul(u, side)\n"           \
          "l = Conv(x, w); s = Sigmoid(l); y = Concat(b, s) axis=1; output y float32[1,8,8,8]"

static const struct {
    const char *model, *shielded;
} shields[] = {
    {HEAD, "Conv Conv If{Sigmoid Mul Sigmoid Concat Cast}{Constant} Cast"},
    {IMAGE "a = Conv(x, w); r = Relu(a); y = Conv(r, w); output y", "Conv Relu Conv"},
    /* A path that leaves the float nodes and comes back needs two shields. */
    {IMAGE "a = Conv(x, w); p = Softmax(a); b = Conv(p, w); y = Add(b, p); output y",
     "Conv If{Softmax Cast}{Constant} Cast Conv If{Add Cast}{Constant} Cast"},
    /* A result that is read both inside and outside. */
    {IMAGE "a = Conv(x, w); s = Sigmoid(a); y = Neg(s); output s; output y",
     "Conv If{Sigmoid Cast Neg Cast}{Constant Constant} Cast Cast"},
    /* Sizes go along when only the shield needs them, and constants never do. */
    {IMAGE "k = Constant() value=float32[] 2; n = Shape(x); a = Conv(x, w); r = Reshape(a, n)\n"
           "y = Mul(r, k); output y",
     "Constant Conv If{Shape Reshape Mul Cast}{Constant} Cast"},
    {IMAGE "n = Shape(x); r = Reshape(x, n); y = Conv(r, w); output y", "Shape Reshape Conv"},
    /* The model's own If reads a shielded result by its old name. */
    {IMAGE "input c bool[]; a = Conv(x, w); s = Sigmoid(a)\n"
           "y = If(c) then_branch={ t = Neg(s); output t } else_branch={ e = Abs(s); output e }\n"
           "output y",
     "Conv If{Sigmoid Cast}{Constant} Cast If{Neg}{Abs}"},
    {"opset 17; opset plugin 1\n" IMAGE
     "a = Conv(x, w); s = Sigmoid(a); y = plugin.Pick(s); output y",
     "Conv If{Sigmoid Cast}{Constant} Cast Pick"},
};

static Status shield(Model *model, ChangeLog *log, Error *error)
{
    PassContext context = {.model = model, .log = log};
    Status status = pass_run(&context, &shield_pass, error);
    pass_context_close(&context);
    return status;
}

START_TEST(what_must_stay_float_moves_into_an_if)
{
    Model *model = sketch("%s", shields[_i].model);
    ChangeLog log = {0};
    assert_ok(shield(model, &log, &test_error));
    assert_ok(model_check(model, &test_error));
    ck_assert_str_eq(operators_of(model), shields[_i].shielded);

    size_t edits = model->edits;
    assert_ok(shield(model, &log, &test_error));
    ck_assert_uint_eq(model->edits, edits);
    change_log_free(&log);
}
END_TEST

START_TEST(a_short_result_has_its_shape_in_both_branches)
{
    Model *model = sketch(IMAGE "input zoom float32[4]; a = Conv(x, w); f = Floor(zoom)\n"
                                "n = Cast(f) to=int64; r = Resize(a, _, _, n); y = Conv(r, w)\n"
                                "output y");
    ChangeLog log = {0};
    assert_ok(shield(model, &log, &test_error));
    const Graph *unused = node_graph(node_making(model, "n"), "else_branch");
    const Tensor *stand_in = node_tensor(unused->outputs.items[0].value->producer, "value");
    ck_assert_uint_eq(stand_in->rank, 1);
    ck_assert_int_eq(stand_in->dims[0], 4);
    change_log_free(&log);
}
END_TEST

START_TEST(a_shield_is_marked_and_keeps_names_and_constants_outside)
{
    Model *model = sketch(HEAD);
    ChangeLog log = {0};
    assert_ok(shield(model, &log, &test_error));
    ck_assert(node_is_shield(node_making(model, "y")->inputs[0]->producer));
    ck_assert(node_is_shielded(node_making(model, "b")));
    ck_assert_ptr_eq(value_named(model, "side")->graph, model->graph);
    assert_contains(log.changes.items[0].text, "moved 4 nodes");
    change_log_free(&log);
}
END_TEST

START_TEST(a_shielded_resize_loses_its_placeholders)
{
    Model *model =
        sketch(IMAGE "const none float32[0]; const sizes int64[4] 1 4 16 16\n"
                     "a = Conv(x, w); r = Resize(a, none, none, sizes); y = Neg(r); output y");
    ChangeLog log = {0};
    assert_ok(shield(model, &log, &test_error));
    assert_ok(model_check(model, &test_error));
    ck_assert_ptr_null(node_making(model, "r")->inputs[2]);
    ck_assert_ptr_null(graph_find_value(model->graph, "none"));
    change_log_free(&log);
}
END_TEST

START_TEST(an_old_opset_cannot_be_shielded)
{
    Model *model = sketch("opset 10\n" HEAD);
    ChangeLog log = {0};
    assert_ok(shield(model, &log, &test_error));
    ck_assert_uint_eq(log.changes.count, 0);
    assert_contains(log.warnings.items[0], "needs opset 11");
    change_log_free(&log);
}
END_TEST

START_TEST(each_excluded_node_gets_a_name_of_its_own)
{
    Model *model = sketch(IMAGE "same: a = Conv(x, w); same: s = Sigmoid(a); n = Neg(s)\n"
                                "last: y = Abs(n); output y");
    node_making(model, "n")->name = "";
    ChangeLog log = {0};
    Text json = {0};
    assert_ok(model_list_exclusions(&json, model, "out.onnx", &log, &test_error));
    const char *document = text_finish(&json, &test_arena);
    assert_contains(document, "\"model\": \"out.onnx\"");
    assert_contains(document, "\"Sigmoid_float\": \"decode\"");
    assert_contains(document, "\"Neg_float\": \"decode\"");
    assert_contains(document, "\"last\": \"decode\"");
    ck_assert_ptr_null(strstr(document, "same"));
    ck_assert_str_eq(node_making(model, "s")->name, "Sigmoid_float");
    change_log_free(&log);
}
END_TEST

static Status hand_over(Text *result, void *user, Error *error)
{
    Model *model;
    TRY(model_clone(&model, user, error));
    ChangeLog log = {0};
    Status status = model_list_exclusions(result, model, "out.onnx", &log, error);
    if (status == STATUS_OK)
        status = shield(model, &log, error);
    if (status == STATUS_OK)
        status = model_check(model, error);
    change_log_free(&log);
    model_free(model);
    return status;
}

START_TEST(handing_over_survives_allocation_faults)
{
    assert_survives_allocation_faults(
        hand_over, sketch(IMAGE "a = Conv(x, w); s = Sigmoid(a); y = Neg(s); output s; output y"));
}
END_TEST

TEST_CASE(handover)
{
    tcase_add_loop_test(tcase, what_must_stay_float_moves_into_an_if, 0, COUNT_OF(shields));
    tcase_add_test(tcase, a_short_result_has_its_shape_in_both_branches);
    tcase_add_test(tcase, a_shield_is_marked_and_keeps_names_and_constants_outside);
    tcase_add_test(tcase, a_shielded_resize_loses_its_placeholders);
    tcase_add_test(tcase, an_old_opset_cannot_be_shielded);
    tcase_add_test(tcase, each_excluded_node_gets_a_name_of_its_own);
    tcase_add_test(tcase, handing_over_survives_allocation_faults);
}

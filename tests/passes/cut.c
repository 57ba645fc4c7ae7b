#include "passes/cut/cut.h"

#include "ir/check.h"
#include "tests/passes/expect.h"
#include "tests/support/faults.h"

#define SOURCE                                                                                     \
    "input x float32[n,4]; input other float32[1]; const w float32[4,6] ~1; a = MatMul(x, w);"     \
    "halve: l, r = Split(a) axis=1; join: y = Add(l, r); z = Neg(other); output y; output z"

static Status cut_at(Model *model, const char *from, const char *to, Error *error)
{
    ChangeLog log = {0};
    StringList first = {&from, from != NULL, 1}, last = {&to, to != NULL, 1};
    Status status = model_cut_by_names(model, &first, &last, &log, error);
    change_log_free(&log);
    return status;
}

static void append_ports(Text *text, const PortList *ports)
{
    for (size_t i = 0; i < ports->count; i++) {
        text_printf(text, "%s:", ports->items[i].value->name);
        text_append_type(text, ports->items[i].type);
        text_append(text, " ");
    }
}

static const char *part_between(const char *from, const char *to)
{
    Model *model = sketch(SOURCE);
    assert_ok(cut_at(model, from, to, &test_error));
    assert_ok(model_check(model, &test_error));
    Text text = {0};
    append_ports(&text, &model->graph->inputs);
    text_printf(&text, "> %s > ", operators_of(model));
    append_ports(&text, &model->graph->outputs);
    return text_finish(&text, &test_arena);
}

START_TEST(a_part_gets_inferred_types_and_only_what_it_needs)
{
    ck_assert_str_eq(part_between(NULL, "a"), "x:float32[n,4] > MatMul > a:float32[n,6] ");
    ck_assert_str_eq(part_between("a", "r"), "a:float32[n,6] > Split > r:float32[n,3] ");
    assert_contains(part_between("l", NULL),
                    "x:float32[n,4] l:float32[n,3] > MatMul Split Add > y:");
}

START_TEST(a_node_stands_for_its_ends)
{
    ck_assert_str_eq(part_between("halve", "halve"),
                     "a:float32[n,6] > Split > l:float32[n,3] r:float32[n,3] ");
    assert_contains(part_between("a_node", "a"), "x:float32[n,4] > MatMul >");
}

START_TEST(lists_patterns_and_operators_name_several)
{
    const char *halves = "x:float32[n,4] > MatMul Split > l:float32[n,3] r:float32[n,3] ";
    ck_assert_str_eq(part_between(NULL, "l,r"), halves);
    ck_assert_str_eq(part_between(NULL, "[lr]"), halves);
    ck_assert_str_eq(part_between(NULL, "h*"), halves);
    ck_assert_str_eq(part_between(NULL, "Split"), halves);
    assert_contains(part_between("j?in", NULL), "l:float32[n,3] r:float32[n,3] > Add >");
    assert_fails(cut_at(sketch(SOURCE), NULL, "l,q*", &test_error), "named 'q*'");

    Model *model = sketch("input x float32[1]; \"a,b\" = Neg(x); y = Abs(\"a,b\"); output y");
    assert_ok(cut_at(model, NULL, "a,b", &test_error));
    ck_assert_str_eq(operators_of(model), "Neg");
}

START_TEST(a_wrong_cut_is_refused)
{
    assert_fails(cut_at(sketch(SOURCE), NULL, "halv", &test_error),
                 "no tensor or node named 'halv'");
    assert_contains(test_error.hint, "halve");
    assert_fails(cut_at(sketch(SOURCE), "l", "a", &test_error), "depends on 'l'");
    Model *nested = sketch("input c bool[]; y = If(c) then_branch={ t = Not(c); output t }"
                           " else_branch={ e = Not(c); output e }; output y");
    assert_fails(cut_at(nested, NULL, "t", &test_error), "inside a subgraph");
    Model *opaque = sketch("opset 17; opset other 1; input x float32[1]; a = other.Mystery(x);"
                           "y = Neg(a); output y");
    assert_fails(cut_at(opaque, "a", NULL, &test_error), "type is not known");
}

static Status cut_a_clone(Text *result, void *user, Error *error)
{
    Model *model;
    TRY(model_clone(&model, user, error));
    Status status = cut_at(model, "l", NULL, error);
    if (status == STATUS_OK)
        append_ports(result, &model->graph->inputs);
    model_free(model);
    return status;
}

START_TEST(memory_may_run_out_while_cutting)
{
    assert_survives_allocation_faults(cut_a_clone, sketch(SOURCE));
}

TEST_CASE(cut)
{
    tcase_add_test(tcase, a_part_gets_inferred_types_and_only_what_it_needs);
    tcase_add_test(tcase, a_node_stands_for_its_ends);
    tcase_add_test(tcase, lists_patterns_and_operators_name_several);
    tcase_add_test(tcase, a_wrong_cut_is_refused);
    tcase_add_test(tcase, memory_may_run_out_while_cutting);
}

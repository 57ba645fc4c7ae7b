#include "ir/edit.h"

#include "ir/attribute.h"
#include "ir/build.h"
#include "ir/check.h"
#include "ir/names.h"
#include "ir/order.h"
#include "ir/query.h"
#include "tests/support/faults.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

static const char branching[] =
    "input x float32[2]; input c bool[]; a = Relu(x)\n"
    "y = If(c) then_branch={ t = Neg(a); output t } else_branch={ e = Add(a, x); output e }\n"
    "output y float32[2]";

START_TEST(uses_inside_subgraphs_are_known_and_replaced)
{
    Model *model = sketch(branching);
    ck_assert_uint_eq(value_named(model, "a")->use_count, 2);
    value_replace_uses(value_named(model, "a"), value_named(model, "x"));
    node_remove(node_making(model, "a"));
    assert_ok(model_check(model, &test_error));
    ck_assert_str_eq(operators_of(model), "If{Neg}{Add}");
    ck_assert_uint_eq(value_named(model, "x")->use_count, 3);
}
END_TEST

START_TEST(removing_a_node_frees_what_its_subgraphs_read)
{
    Model *model = sketch(branching);
    node_remove(node_making(model, "y"));
    assert_ok(model_check_links(model, &test_error));
    ck_assert(!value_is_read(value_named(model, "a")));
    assert_fails(model_check(model, &test_error), "'y' is read where it is not defined");
}
END_TEST

START_TEST(a_walk_survives_the_removal_of_its_next_node)
{
    Model *model = sketch("input x; a = Relu(x); b = Neg(x); c = Abs(x); d = Exp(x)");
    size_t visits = 0;
    FOR_EACH_NODE(node, model->graph) {
        Node *next = node->next;
        node_remove(node);
        node_remove(next);
        visits++;
    }
    ck_assert_uint_eq(visits, 2);
    assert_ok(model_check(model, &test_error));
}
END_TEST

START_TEST(inputs_shift_when_one_is_removed)
{
    Model *model = sketch("input a; input b; y = Concat(a, b, a) axis=0; output y");
    Node *concat = node_making(model, "y");
    node_remove_input(concat, 0);
    assert_ok(model_check(model, &test_error));
    ck_assert_uint_eq(concat->input_count, 2);
    ck_assert_ptr_eq(concat->inputs[0], value_named(model, "b"));
    ck_assert_uint_eq(value_named(model, "a")->uses->index, 1);
}
END_TEST

START_TEST(fresh_names_avoid_every_scope)
{
    Model *model = sketch(branching);
    ck_assert_str_eq(fresh_value_name(model, "t"), "t_1");
    value_new(model->graph, "t_2");
    ck_assert_str_eq(fresh_value_name(model, "t"), "t_3");
    ck_assert_str_eq(fresh_value_name(model, "free"), "free");
}
END_TEST

START_TEST(the_order_counts_what_subgraphs_read)
{
    Model *model = sketch("input c; y = If(c) then_branch={ t = Neg(a); output t }\n"
                          "a = Relu(c); output y");
    Order order = graph_order(&test_arena, model->graph);
    ck_assert_ptr_eq(order.first_early, node_making(model, "y"));
    ck_assert_ptr_eq(order.nodes.items[0], node_making(model, "a"));
    ck_assert_uint_eq(order.cycle.count, 0);
}
END_TEST

START_TEST(a_cycle_is_listed)
{
    Model *model = sketch("input x; y = Abs(b); a = Add(x, b); b = Neg(a); output y");
    Order order = graph_order(&test_arena, model->graph);
    ck_assert_uint_eq(order.cycle.count, 2);
    ck_assert_uint_eq(order.nodes.count, 3);
}
END_TEST

static const struct {
    const char *source, *fault;
} malformed[] = {
    {"input x; a = Relu(x); n: a = Neg(x)", "two values are named 'a'"},
    {"input x; n: a = Relu(x); n: b = Neg(x)", "two nodes are named 'n'"},
    {"input x; b = Neg(a); a = Relu(x)", "'a' is read where it is not defined"},
    {"input x; y = If(x) then_branch={ x = Constant(); output x }", "two values are named 'x'"},
};

START_TEST(the_checker_tells_malformed_from_mislinked)
{
    Model *model = sketch("%s", malformed[_i].source);
    assert_ok(model_check_links(model, &test_error));
    assert_fails(model_check(model, &test_error), malformed[_i].fault);
}
END_TEST

START_TEST(the_checker_sees_an_edit_made_by_hand)
{
    Model *model = sketch(branching);
    node_making(model, "a")->inputs[0] = value_named(model, "c");
    assert_fails(model_check_links(model, &test_error), "'x' lists a false user");
}
END_TEST

static Status edit_a_clone(Text *result, void *original, Error *error)
{
    Model *clone;
    TRY(model_clone(&clone, original, error));
    Value *a = graph_find_value(clone->graph, "a");
    Builder builder = builder_after(a->producer);
    Value *scaled = BUILD(&builder, "Mul", a, build_scalar(&builder, "gain", ELEMENT_FLOAT, 2));
    node_set_ints(producer_of(scaled), "extra", INTS(1, 2));
    value_replace_uses_except(a, scaled, producer_of(scaled));
    Status status = model_check(clone, error);
    if (status == STATUS_OK)
        text_printf(result, "%s %zu", scaled->name, scaled->use_count);
    model_free(clone);
    return status;
}

START_TEST(a_clone_is_edited_alone)
{
    Model *model = sketch(branching);
    Text result = {0};
    assert_ok(edit_a_clone(&result, model, &test_error));
    ck_assert_str_eq(text_finish(&result, &test_arena), "a_node_Mul_output_0 2");
    ck_assert_str_eq(operators_of(model), "Relu If{Neg}{Add}");
    assert_survives_allocation_faults(edit_a_clone, model);
}
END_TEST

START_TEST(a_call_finds_its_function_by_domain_name_and_overload)
{
    Model *model = sketch("function one.F { input v; output v }\n"
                          "function two.F { input v; output v }\n"
                          "function one.F { input v; output v }\n"
                          "input x float32[2]; a = one.F(x); b = two.F(x); c = two.G(x); d = F(x)");
    Function overloaded = *model->functions.items[0];
    overloaded.overload = "wide";
    model_add_function(model, &overloaded);
    Node *call = node_making(model, "a");
    ck_assert_ptr_eq(node_callee(call), model->functions.items[0]);
    ck_assert_ptr_eq(node_callee(node_making(model, "b")), model->functions.items[1]);
    ck_assert_ptr_null(node_callee(node_making(model, "c")));
    ck_assert_ptr_null(node_callee(node_making(model, "d")));
    call->overload = "wide";
    ck_assert_ptr_eq(node_callee(call), &overloaded);
    model_clear_functions(model);
    ck_assert_ptr_null(node_callee(call));
}
END_TEST

TEST_CASE(edit)
{
    tcase_add_test(tcase, uses_inside_subgraphs_are_known_and_replaced);
    tcase_add_test(tcase, removing_a_node_frees_what_its_subgraphs_read);
    tcase_add_test(tcase, a_walk_survives_the_removal_of_its_next_node);
    tcase_add_test(tcase, inputs_shift_when_one_is_removed);
    tcase_add_test(tcase, fresh_names_avoid_every_scope);
    tcase_add_test(tcase, the_order_counts_what_subgraphs_read);
    tcase_add_test(tcase, a_cycle_is_listed);
    tcase_add_loop_test(tcase, the_checker_tells_malformed_from_mislinked, 0, COUNT_OF(malformed));
    tcase_add_test(tcase, the_checker_sees_an_edit_made_by_hand);
    tcase_add_test(tcase, a_clone_is_edited_alone);
    tcase_add_test(tcase, a_call_finds_its_function_by_domain_name_and_overload);
}

/* Whole models: order, staleness, declaring, cost and running out of memory. */
#include "infer/cost.h"
#include "infer/declare.h"
#include "infer/example.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "tests/infer/expect.h"
#include "tests/support/faults.h"

static const Example broken[] = {
    {"input x float32[n]; y = Relu(a); a = Concat(x, x) axis=0", "float32[2*n]"},
    {"input x float32[n]; a = Add(x, b); b = Relu(a); y = Neg(x)", "float32[n]"},
    {"y = Relu(nowhere)", "?"},
    {"y = Conv()", "?[...]"},
};

START_TEST(broken_graphs_are_inferred_as_far_as_they_go)
{
    assert_example(&broken[_i]);
}
END_TEST

START_TEST(a_long_chain_needs_no_stack)
{
    Model *model = sketch("input x float32[n,4]");
    Builder builder = {.graph = model->graph};
    Value *value = value_named(model, "x");
    for (int i = 0; i < 100000; i++)
        value = BUILD(&builder, "Relu", value);
    Facts *facts;
    assert_ok(facts_infer(&facts, model, &test_error));
    ck_assert_int_eq(
        fact_same_shape(fact_of(facts, value), fact_of(facts, value_named(model, "x"))),
        ANSWER_YES);
    facts_free(facts);
}
END_TEST

START_TEST(facts_are_refreshed_only_after_an_edit)
{
    Model *model = sketch("input x float32[n,4]; s = Shape(x)");
    Facts *facts = NULL;
    assert_ok(facts_refresh(&facts, model, &test_error));
    const Fact *sizes = fact_of(facts, value_named(model, "s"));
    ck_assert_ptr_nonnull(sizes->elements);
    assert_ok(facts_refresh(&facts, model, &test_error));
    ck_assert_ptr_eq(fact_of(facts, value_named(model, "s")), sizes);

    Value *added = BUILD(&(Builder){.graph = model->graph}, "Transpose", value_named(model, "x"));
    ck_assert(!fact_of(facts, added)->has_rank);
    assert_ok(facts_refresh(&facts, model, &test_error));
    ck_assert_uint_eq(fact_of(facts, added)->rank, 2);

    facts_free(facts);
}
END_TEST

static const char *type_words(const Type *type)
{
    Text text = {0};
    text_append_type(&text, type);
    return text_finish(&text, &test_arena);
}

START_TEST(declaring_writes_formulas_and_keeps_what_is_not_known)
{
    Model *model =
        sketch("opset 17; opset vendor 1; input x float32[n,4]; a = Concat(x, x) axis=0; declare a "
               "float32[2,4];"
               "u = vendor.Magic(a); declare u float32[-1,7]; y = Flatten(a) axis=0; output y");
    Facts *facts;
    assert_ok(facts_infer(&facts, model, &test_error));
    assert_ok(model_declare_types(model, facts, &test_error));
    facts_free(facts);
    ck_assert_str_eq(type_words(value_named(model, "a")->declared), "float32[2*n,4]");
    ck_assert_str_eq(type_words(value_named(model, "u")->declared), "float32[?,7]");
    ck_assert_str_eq(type_words(model->graph->outputs.items[0].type), "float32[1,8*n]");
}
END_TEST

static const char *example_sizes(const char *source)
{
    Facts *facts;
    assert_ok(facts_infer(&facts, sketch("%s", source), &test_error));
    Bindings sizes = facts_example_sizes(&test_arena, facts, (SizeWishes){2, 50, 10, 7, NULL});
    Text text = {0};
    text_append_bindings(&text, &sizes);
    facts_free(facts);
    return text_finish(&text, &test_arena);
}

START_TEST(example_sizes_satisfy_the_conditions)
{
    ck_assert_str_eq(example_sizes("input x float32[n,1,h,w]; y = Relu(x)"), "n=2, h=57, w=64");
    ck_assert_str_eq(example_sizes("input x float32[n,1,h,w]; const z int64[1] 0; s = Squeeze(x, "
                                   "z); a, b, c, d = Split(s) axis=1"),
                     "n=1, h=60, w=64");
    ck_assert_str_eq(
        example_sizes("input x float32[1,1,h,w]; const s int64[1] 6400; y = Reshape(x, s)"),
        "h=80, w=80");
    ck_assert_str_eq(
        example_sizes("input a float32[1,p]; input b float32[1,q]; input c float32[1,all];"
                      "j = Concat(a, b) axis=1; y = Concat(j, c) axis=0"),
        "p=10, q=17, all=27");
}
END_TEST

START_TEST(cost_counts_weights_products_and_the_peak)
{
    Model *model =
        sketch("input x float32[n,4,8,8]; const k float32[6,2,3,3] 1; const m float32[216,10] 1;"
               "c = Conv(x, k) group=2; f = Flatten(c); y = MatMul(f, m); output y");
    Facts *facts;
    assert_ok(facts_infer(&facts, model, &test_error));
    ck_assert_double_eq(node_multiply_adds_at(facts, node_making(model, "c"), 3),
                        3 * 6 * 6 * 6 * 2 * 9);
    Cost cost = model_cost(&test_arena, facts, &(Bindings){.other_inputs = 1});
    ck_assert_uint_eq(cost.parameters, 108 + 2160);
    ck_assert_double_eq(cost.multiply_adds, 216 * 18 + 2160);
    ck_assert_double_eq(cost.peak_bytes, (256 + 216) * sizeof(float));
    ck_assert(cost.has_all_bytes && cost.has_all_multiply_adds);
    facts_free(facts);
}
END_TEST

static Status describe_model(Text *result, void *user, Error *error)
{
    const Model *model = user;
    Facts *facts;
    TRY(facts_infer(&facts, model, error));
    const Notes *notes = facts_notes(facts);
    for (size_t i = 0; i < model->values.count; i++)
        text_append_fact(result, fact_of(facts, model->values.items[i]));
    for (size_t i = 0; i < notes->conditions.count; i++)
        text_append(result, notes->conditions.items[i].message);
    Arena arena = {0};
    Bindings sizes = facts_example_sizes(&arena, facts, (SizeWishes){1, 8, 8, 0, NULL});
    text_printf(result, "%zu %g", notes->conflicts.count,
                model_cost(&arena, facts, &sizes).peak_bytes);
    Status status = arena_status(&arena, error);
    arena_free(&arena);
    facts_free(facts);
    return status == STATUS_OK ? text_status(result, error) : status;
}

static const char *const starved[] = {
    "input x float32[n,1,h]; const k float32[1,1,3] 1; const twice float32[3] 1 1 2; c = Conv(x, "
    "k) strides=[2] pads=[1,1];"
    "u = Resize(c, _, twice); j = Concat(u, x) axis=1; const s int64[2] 1 -1; f = Reshape(j, s); "
    "bad = Gemm(k, f)",
    "input x float32[n,4]; s = Shape(x); const one int64[1] 1; g = Gather(s, one); const z "
    "int64[1] 0; p = Slice(s, z, one);"
    "t = Concat(g, p) axis=0; d = Mul(t, one); r = Reshape(x, d); a, b = Split(s); e = Expand(a, "
    "g); w = NonZero(r)",
    "opset 17; opset local 1; input x float32[n,4]; input c bool[]; function local.Join { input v; "
    "d = Concat(v, v) axis=@a; output d };"
    "y, s = Loop(_, c, x) body={ input i; input go; input v; r = local.Join(v) a=0; output go; "
    "output r; output x };"
    "b = If(c) then_branch={ t = Relu(x); output t } else_branch={ e = Relu(y); output e }",
};

START_TEST(inference_survives_allocation_faults)
{
    assert_survives_allocation_faults(describe_model, sketch("%s", starved[_i]));
}
END_TEST

TEST_CASE(engine)
{
    tcase_add_loop_test(tcase, broken_graphs_are_inferred_as_far_as_they_go, 0, COUNT_OF(broken));
    tcase_add_test(tcase, a_long_chain_needs_no_stack);
    tcase_add_test(tcase, facts_are_refreshed_only_after_an_edit);
    tcase_add_test(tcase, declaring_writes_formulas_and_keeps_what_is_not_known);
    tcase_add_test(tcase, example_sizes_satisfy_the_conditions);
    tcase_add_test(tcase, cost_counts_weights_products_and_the_peak);
    tcase_add_loop_test(tcase, inference_survives_allocation_faults, 0, COUNT_OF(starved));
}

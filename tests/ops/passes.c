/* Converting opsets and inlining functions. The trials check each conversion's numbers. */
#include "ir/attribute.h"
#include "ir/build.h"
#include "ir/check.h"
#include "ir/query.h"
#include "passes/convert_opset.h"
#include "passes/inline_functions.h"
#include "tests/support/faults.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

#define INPUTS "input x float32[n,3,4]; input c bool[]\n"

/* Appends the warnings. */
static Status run(Text *warnings, Model *model, const Pass *pass, int64_t opset, Error *error)
{
    ChangeLog log = {0};
    PassContext context = {model, &log, .opset = opset};
    Status status = pass_run(&context, pass, error);
    for (size_t i = 0; warnings && i < log.warnings.count; i++)
        text_append(warnings, log.warnings.items[i]);
    pass_context_close(&context);
    change_log_free(&log);
    return status;
}

static Model *rewritten(const char *source, const Pass *pass, int64_t opset)
{
    Model *model = sketch(INPUTS "%s", source);
    assert_ok(run(NULL, model, pass, opset, &test_error));
    assert_ok(model_check(model, &test_error));
    return model;
}

static Model *converted(const char *source, int64_t opset)
{
    return rewritten(source, &convert_opset_pass, opset);
}

static Model *inlined(const char *source)
{
    return rewritten(source, &inline_functions_pass, 0);
}

START_TEST(softmax_is_flattened_only_when_it_spans_axes)
{
    ck_assert_str_eq(operators_of(converted("opset 12; y = Softmax(x) axis=2; output y", 13)),
                     "Softmax");
    ck_assert_str_eq(operators_of(converted("opset 12; y = Softmax(x); output y", 13)),
                     "Shape Flatten Softmax Reshape");
}
END_TEST

START_TEST(group_norm_repeats_its_scale_for_each_channel)
{
    Model *model = converted("opset 18; input z float32[n,4,5]; const s float32[2] 3 5\n"
                             "y = GroupNormalization(z, s, s) num_groups=2; output y",
                             21);
    Facts *facts;
    assert_ok(facts_infer(&facts, model, &test_error));
    const Tensor *scale = fact_of(facts, node_input(node_making(model, "y"), 1))->constant;
    ck_assert(scale && tensor_equal(scale, tensor_of_floats(&test_arena, FLOATS(3, 3, 5, 5))));
    facts_free(facts);
}
END_TEST

static const char nested[] =
    "opset 11; ir 6; opset local 1\n"
    "function local.Lift { input v; u = Unsqueeze(v) axes=[0]; output u }\n"
    "y = If(c) then_branch={ t = local.Lift(x); output t }"
    " else_branch={ e = Unsqueeze(x) axes=[0]; output e }; output y";

START_TEST(converts_subgraphs_and_functions)
{
    Model *model = converted(nested, 19);
    ck_assert_ptr_nonnull(value_constant(node_input(node_making(model, "e"), 1)));
    const Graph *body = model->functions.items[0]->body;
    ck_assert(node_is(node_input(body->last, 1)->producer, "Constant"));
    ck_assert_int_eq(node_opset(body->last), 19);
    ck_assert_int_eq(model_opset(model, ""), 19);
    ck_assert_int_eq(model->ir_version, 9);
}
END_TEST

static const struct {
    const char *source;
    int64_t opset;
    const char *reason;
} refusals[] = {
    {"opset 17; y = Relu(x)", 13, "from opset 17 down to 13"},
    {"opset 17; y = Relu(x)", 99, "the newest known is"},
    {"opset 12; odd: y = Mystery(x)", 13, "Mystery 'odd' is not an operator"},
    {"opset 6; old: y = Add(x, x) broadcast=1", 13, "Add 'old' has a form from before opset 7"},
    {"opset 9; d: y, m = Dropout(x); output m", 13, "Dropout 'd' gives out its mask"},
    {"opset 7; b: y = BatchNormalization(x, x, x, x, x) spatial=0", 9, "'b' has statistics"},
    {"opset 9; u = other.Op(x); k: y = Clip(u) min=0.0", 11, "'k' has an input whose type"},
    {"opset 11; r: y = Resize(x, x, x) coordinate_transformation_mode=\"tf_half_pixel_for_nn\"", 13,
     "Resize 'r' uses tf_half_pixel_for_nn"},
    {"opset 11; function local.F { input v; s: u = Squeeze(v) axes=@which; output u }", 13,
     "Squeeze 's' takes an attribute from its function's caller"},
};

START_TEST(refuses_by_name_and_edits_nothing)
{
    Model *model = sketch(INPUTS "%s\nfirst = Softmax(x)", refusals[_i].source);
    size_t edits = model->edits;
    assert_fails(run(NULL, model, &convert_opset_pass, refusals[_i].opset, &test_error),
                 refusals[_i].reason);
    ck_assert_uint_eq(model->edits, edits);
}
END_TEST

static const char layered[] =
    "opset local 1\n"
    "function local.Inner { input v; e = Elu(v) alpha=@slope; output e }\n"
    "function local.Outer { input v; input k; a = local.Inner(v) slope=@gain\n"
    "    b = If(k) then_branch={ t = Neg(a); output t } else_branch={ f = Abs(v); output f }\n"
    "    output b; output v; output b }\n"
    "p, q, r = local.Outer(x, c) gain=0.25; y = local.Outer(p, c); output y; output q; output r";

START_TEST(inlines_nested_calls_with_their_attributes)
{
    Model *model = inlined(layered);
    ck_assert_str_eq(operators_of(model), "Elu If{Neg}{Abs} Identity Identity Elu If{Neg}{Abs}");
    ck_assert(node_float(model->graph->first, "alpha", 0) == 0.25F);
    ck_assert_ptr_null(node_attribute(model->graph->last->previous, "alpha"));
    ck_assert_str_eq(node_making(model, "q")->inputs[0]->name, "x");
    ck_assert_str_eq(node_making(model, "r")->inputs[0]->name, "p");
    ck_assert_uint_eq(model->functions.count, 0);
    ck_assert_int_eq(model_opset(model, "local"), 0);
}
END_TEST

START_TEST(an_omitted_input_stays_omitted)
{
    Model *model =
        inlined("function local.Limit { input v; input low; u = Clip(v, low); output u }\n"
                "y = local.Limit(x); output y");
    ck_assert_ptr_null(node_input(node_making(model, "y"), 1));
}
END_TEST

static void assert_left_alone(const char *source, const char *reason)
{
    Model *model = sketch(INPUTS "%s\ny = local.F0(x); output y", source);
    size_t edits = model->edits;
    Text warnings = {0};
    assert_ok(run(&warnings, model, &inline_functions_pass, 0, &test_error));
    assert_contains(text_finish(&warnings, &test_arena), reason);
    ck_assert_uint_eq(model->edits, edits);
}

START_TEST(leaves_recursion_and_explosions_alone)
{
    assert_left_alone("function local.F0 { input v; u = local.F0(v); output u }", "calls itself");
    enum { DOUBLINGS = 16 };
    Text source = {0};
    for (int i = 0; i < DOUBLINGS; i++)
        text_printf(
            &source,
            "function local.F%d { input v; a = local.F%d(v); u = local.F%d(a); output u }\n", i,
            i + 1, i + 1);
    assert_left_alone(text_finish(&source, &test_arena), "too large");
}
END_TEST

static Status convert_and_inline(Text *result, void *original, Error *error)
{
    Model *model;
    TRY(model_clone(&model, original, error));
    Status status = run(NULL, model, &convert_opset_pass, 18, error);
    if (status == STATUS_OK)
        status = run(NULL, model, &inline_functions_pass, 0, error);
    if (status == STATUS_OK)
        FOR_EACH_NODE_DEEP(node, model->graph)
            text_printf(result, "%s %zu\n", node->name, node->input_count);
    model_free(model);
    return status == STATUS_OK ? text_status(result, error) : status;
}

START_TEST(survives_running_out_of_memory)
{
    const char *resize = "opset 10; input s float32[3]; r = Resize(x, s); y = Softmax(r); output y";
    assert_survives_allocation_faults(convert_and_inline, sketch(INPUTS "%s", resize));
    assert_survives_allocation_faults(convert_and_inline, sketch(INPUTS "%s", nested));
    assert_survives_allocation_faults(convert_and_inline, sketch(INPUTS "%s", layered));
}
END_TEST

TEST_CASE(passes)
{
    tcase_add_test(tcase, softmax_is_flattened_only_when_it_spans_axes);
    tcase_add_test(tcase, group_norm_repeats_its_scale_for_each_channel);
    tcase_add_test(tcase, converts_subgraphs_and_functions);
    tcase_add_loop_test(tcase, refuses_by_name_and_edits_nothing, 0, COUNT_OF(refusals));
    tcase_add_test(tcase, inlines_nested_calls_with_their_attributes);
    tcase_add_test(tcase, an_omitted_input_stays_omitted);
    tcase_add_test(tcase, leaves_recursion_and_explosions_alone);
    tcase_add_test(tcase, survives_running_out_of_memory);
}

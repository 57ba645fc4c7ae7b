/* No-ops, and chains of nodes that only move data. */
#include "tests/passes/expect.h"

#define PREAMBLE                                                                                   \
    "input x float32[n,4,6]; const zero int64[1] 0; const one int64[1] 1; const two int64[1] 2;"   \
    "const last int64[1] -1; const end int64[1] 9223372036854775807; a = Tanh(x)"

START_TEST(no_ops_go)
{
    assert_examples(PREAMBLE,
                    EXAMPLES({"y = Identity(a)", "Tanh"}, {"y = Cast(a) to=float32", "Tanh"},
                             {"y = Concat(a) axis=1", "Tanh"}, {"y = Split(a) axis=1", "Tanh"},
                             {"y = Sum(a)", "Tanh"}, {"y, mask = Dropout(a)", "Tanh"},
                             {"y = Transpose(a) perm=[0,1,2]", "Tanh"},
                             {"const s int64[3] 0 4 -1; y = Reshape(a, s)", "Tanh"},
                             {"s = Shape(x); y = Expand(a, s)", "Tanh"},
                             {"const r int64[3] 1; y = Tile(a, r)", "Tanh"},
                             {"y = Slice(a, zero, end, zero)", "Tanh"},
                             {"const p int64[6] 0; y = Pad(a, p)", "Tanh"},
                             {"const k float32[6] 0; y = Add(k, a)", "Tanh"},
                             {"const k float32[] 1; y = Div(a, k)", "Tanh"},
                             {"const c bool[] 0; y = Where(c, x, a)", "Tanh"},
                             {"b = Neg(a); y = Neg(b)", "Tanh"},
                             {"b = Relu(a); y = Relu(b)", "Tanh Relu"}));
}

START_TEST(near_no_ops_stay)
{
    assert_examples(PREAMBLE,
                    EXAMPLES({"y = Cast(a) to=float64", NULL}, {"y = Transpose(a)", NULL},
                             {"y, mask = Dropout(a); output mask", NULL},
                             {"const far int64[1] -99; y = Slice(a, last, far, one, last)", NULL},
                             {"const p int64[6] 0 1 0 0 -1 0; y = Pad(a, p)", NULL},
                             {"const k float32[2,1,1,1] 0; y = Add(a, k)", NULL},
                             {"const k float32[] 0; y = Sub(k, a)", NULL},
                             {"const k float32[] 1; y = Div(k, a)", NULL},
                             {"const k float32[6] 1 1 1 1 1 2; y = Mul(a, k)", NULL},
                             {"const c bool[] 1; const k float32[] 2; y = Where(c, k, a)", NULL}));
}

START_TEST(an_output_keeps_a_node_of_its_own)
{
    assert_examples(PREAMBLE,
                    EXAMPLES({"y = Concat(x) axis=0", "Identity"},
                             {"y = Identity(a); output a", NULL},
                             {"input c bool[]; y = If(c) then_branch={ t = Sum(a); output t } "
                              "else_branch={ e = Neg(a); f = Identity(e); output f }",
                              "Tanh If{Identity}{Neg}"}));
}

START_TEST(a_reshape_that_fixes_a_size_stays)
{
    Model *model = sketch(PREAMBLE "; const s int64[3] 1 4 6; y = Reshape(a, s); z = Shape(a);"
                                   "output y; output z");
    prune_checked(model, NULL);
    ck_assert_str_eq(operators_of(model), "Tanh Reshape Shape");
}

START_TEST(no_check_of_a_size_is_folded_away)
{
    const char *sources[] = {
        "const s int64[2] 1 24; b = Reshape(a, s); y = Reshape(b, last)",
        "const k float32[3,4,6] 1; b = Concat(a, k) axis=1; y = Shape(b)",
        "input z float32[m,4,6]; b = Concat(a,z) axis=1; s = Shape(b); t = Shape(a); y = Sub(s,t)",
    };
    Model *model = sketch(PREAMBLE "; %s; output y", sources[_i]);
    const char *before = operators_of(model);
    prune_checked(model, NULL);
    ck_assert_str_eq(operators_of(model), before);
}

START_TEST(reshapes_merge)
{
    assert_examples(
        PREAMBLE "; const s int64[2] -1 12",
        EXAMPLES(
            {"b = Flatten(a); y = Reshape(b, s)", "Tanh Reshape"},
            {"b = Reshape(a, s); const t int64[3] 0 3 4; y = Reshape(b, t)", "Tanh Reshape"},
            {"b = Unsqueeze(a, one); y = Squeeze(b, one)", "Tanh"},
            {"b = Unsqueeze(a, last); y = Unsqueeze(b, zero)", "Tanh Unsqueeze"},
            {"input z float32[1,n,1,n,1]; b = Squeeze(z, zero); y = Squeeze(b, one)", "Squeeze"},
            {"b = Unsqueeze(a, zero); y = Flatten(b) axis=2", "Tanh Reshape"},
            {"input z float32[n,2,m]; b = Unsqueeze(z, zero); const t int64[3] 0 0 -1;"
             "y = Reshape(b, t)",
             "Unsqueeze Reshape"}));
}

START_TEST(transposes_and_slices_merge)
{
    assert_examples(
        PREAMBLE,
        EXAMPLES({"b = Transpose(a) perm=[1,2,0]; y = Transpose(b) perm=[0,2,1]", "Tanh Transpose"},
                 {"b = Transpose(a) perm=[1,2,0]; y = Transpose(b) perm=[2,0,1]", "Tanh"},
                 {"b = Transpose(a); y = Transpose(b)", "Tanh"},
                 {"b = Slice(a, one, last, one); y = Slice(b, one, end, last, two)", "Tanh Slice"},
                 {"b = Slice(a, one, end, two, two); y = Slice(b, one, end, last)", "Tanh Slice"},
                 {"b = Slice(a, one, last, two); y = Slice(b, one, last, two)", NULL}));
}

START_TEST(casts_and_concats_merge)
{
    assert_examples(
        PREAMBLE,
        EXAMPLES(
            {"b = Cast(a) to=float64; y = Cast(b) to=float32", "Tanh"},
            {"b = Cast(a) to=float16; y = Cast(b) to=float32", NULL},
            {"b = Cast(a) to=int64; y = Cast(b) to=float32", NULL},
            {"input m bool[2]; b = Cast(m) to=int64; y = Cast(b) to=float32", "Cast"},
            {"input i int8[2]; b = Cast(i) to=uint32; y = Cast(b) to=int64", "Cast Cast"},
            {"const k int64[] 3; b = CastLike(k, a); y = Mul(a, b)", "Tanh Mul"},
            {"b = Concat(a, x) axis=2; y = Concat(x, b, a) axis=-1", "Tanh Concat"},
            {"b = Concat(a, x) axis=2; y = Concat(b, b) axis=2", NULL},
            {"b = Concat(a, x) axis=2; c = Concat(x, a) axis=2; y = Concat(b, c) axis=1", NULL}));
}

START_TEST(dropped_axes_are_kept)
{
    assert_examples(
        PREAMBLE "; const i int32[] 2",
        EXAMPLES({"b = ReduceSum(a, one) keepdims=0; y = Unsqueeze(b, one)", "Tanh ReduceSum"},
                 {"b = ReduceMax(a) axes=[-1] keepdims=0; y = Unsqueeze(b, two)", "Tanh ReduceMax"},
                 {"b = ReduceSum(a, one) keepdims=0; y = Unsqueeze(b, two)", NULL},
                 {"b = Gather(a, i) axis=1; y = Unsqueeze(b, one)", "Tanh Gather"},
                 {"b = Gather(a, i) axis=1; y = Unsqueeze(b, zero)", NULL}));
}

/* Each pair can only go once those inside it have gone. */
START_TEST(deep_nesting_takes_no_more_rounds)
{
    enum { DEPTH = 400 };
    Text source = {0};
    text_append(&source, "input v0 float32[2,3]\n");
    for (int i = 0; i < 2 * DEPTH; i++)
        text_printf(&source, "v%d = %s(v%d)\n", i + 1, i % 2 == (i < DEPTH) ? "Neg" : "Transpose",
                    i);
    Model *model =
        sketch("%s y = Tanh(v%d); output y", text_finish(&source, &test_arena), 2 * DEPTH);
    prune_checked(model, NULL);
    ck_assert_str_eq(operators_of(model), "Tanh");
}

TEST_CASE(chains)
{
    tcase_add_test(tcase, no_ops_go);
    tcase_add_test(tcase, near_no_ops_stay);
    tcase_add_test(tcase, an_output_keeps_a_node_of_its_own);
    tcase_add_test(tcase, a_reshape_that_fixes_a_size_stays);
    tcase_add_loop_test(tcase, no_check_of_a_size_is_folded_away, 0, 3);
    tcase_add_test(tcase, reshapes_merge);
    tcase_add_test(tcase, transposes_and_slices_merge);
    tcase_add_test(tcase, casts_and_concats_merge);
    tcase_add_test(tcase, dropped_axes_are_kept);
    tcase_add_test(tcase, deep_nesting_takes_no_more_rounds);
}

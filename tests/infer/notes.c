/* Conditions, conflicts, declarations at fault and lost knowledge. */
#include "tests/infer/expect.h"

#define LINE "input x float32[1,1,h]; const twice float32[3] 1 1 2; "
#define FIRST_SEVEN                                                                                \
    "const z int64[1] 0; const e int64[1] 7; const last int64[1] 2; c = Slice(x, z, e, last); "
#define HALVED "kernel_shape=[3] strides=[2] pads=[1,1]; "

static const struct {
    const char *source, *conditions;
} conditions[] = {
    {LINE "a = MaxPool(x) kernel_shape=[8] strides=[8]; const s float32[3] 1 1 8; u = Resize(a, _, "
          "s); y = Concat(u, x) axis=1",
     "h must be a multiple of 8 for Concat 'y_node' to fit\n"},
    {LINE "a = MaxPool(x) " HALVED "b = MaxPool(a) " HALVED
          "u = Resize(b, _, twice); y = Concat(u, a) axis=1",
     "h must be a multiple of 4 (or up to 1 less) for Concat 'y_node' to fit\n"},
    {LINE "a = MaxPool(x) " HALVED "b = MaxPool(a) " HALVED
          "u = Resize(b, _, twice); c = Concat(u, a) axis=1;"
          "v = Resize(u, _, twice); y = Concat(v, x) axis=1",
     "h must be a multiple of 4 for Concat 'c_node' to fit\n"},
    {LINE "a = MaxPool(x) " HALVED "const k float32[1,1,3] 1; u = ConvTranspose(a, k) strides=[2] "
          "pads=[1,1]; y = Concat(u, x) axis=1",
     "h must be 1 more than a multiple of 2 for Concat 'y_node' to fit\n"},
    {LINE "const k float32[1,1,7] 1; a = Conv(x, k) strides=[2]; y = Conv(a, k)",
     "h must be at least 19 for Conv 'y_node' to fit\n"},
    {"input x float32[batch,8]; const s int64[3] 1 2 4; y = Reshape(x, s)",
     "batch is declared dynamic, but Reshape 'y_node' fixes it at 1\n"},
    /* Only the Gemm objects, but the Reshape is what has to change. */
    {"input x float32[batch,8,1,1]; const s int64[2] 1 -1; const k float32[8,2] 1; flat: f = "
     "Reshape(x, s); r = Relu(f); y = Gemm(r, k)",
     "batch is declared dynamic, but Reshape 'flat' fixes it at 1\n"},
    {"input x float32[batch,n]; const s int64[2] 1 -1; f = Reshape(x, s); const z int64[1] 0;"
     "r = ReduceSum(x, z); y = Concat(f, r) axis=0",
     "batch is declared dynamic, but Reshape 'f_node' fixes it at 1\n"},
    {"input x float32[n]; const table float32[512] 0; const z int64[1] 0; s = Shape(x); p = "
     "Slice(table, z, s); y = Add(x, p)",
     "n must be at most 512 for Add 'y_node' to fit\n"},
    {"input x float32[n]; const k float32[6] 0; y = Add(x, k)",
     "n must be 1 or 6 for Add 'y_node' to fit\n"},
    {LINE "a = MaxPool(x) kernel_shape=[8] strides=[8]; const s int64[1] 20; y = Reshape(a, s)",
     "h must be from 160 to 167 for Reshape 'y_node' to fit\n"},
    {LINE FIRST_SEVEN "const k float32[7,2] 1; y = MatMul(c, k)",
     "h must be at least 7 for MatMul 'y_node' to fit\n"},
    {LINE FIRST_SEVEN "const k float32[7] 1; y = Add(c, k)",
     "h must be 1 or at least 7 for Add 'y_node' to fit\n"},
    {LINE "a = MaxPool(x) kernel_shape=[8] strides=[8]; const z int64[1] 0; const e int64[1] 7;"
          "const last int64[1] 2; c = Slice(a, z, e, last); y = Reshape(c, e)",
     "h must be at least 56 for Reshape 'y_node' to fit\n"},
    {LINE "a = MaxPool(x) kernel_shape=[8] strides=[8]; const s float32[3] 1 1 8;"
          "u = Resize(a, _, s); j = Concat(u, x) axis=1; const table float32[500] 0;"
          "const z int64[1] 0; n = Shape(x) start=2; p = Slice(table, z, n); y = Add(j, p)",
     "h must be a multiple of 8 for Concat 'j_node' to fit\n"
     "h must be from 8 to 496 for Add 'y_node' to fit\n"},
    {"input a float32[2,p]; input b float32[q,2]; y = MatMul(a, b)",
     "p must equal q for MatMul 'y_node' to fit\n"},
    {"input x float32[batch,8]; const s int64[2] -1 4; y = Reshape(x, s)", ""},
};

START_TEST(conditions_are_in_the_users_terms)
{
    ck_assert_str_eq(infer_sketch(conditions[_i].source).conditions, conditions[_i].conditions);
}
END_TEST

START_TEST(a_fixed_batch_keeps_its_name)
{
    ck_assert_str_eq(
        infer_sketch("input x float32[batch,8]; const s int64[1] 8; r = Reshape(x, s); y = Relu(x)")
            .y,
        "float32[batch,8]");
}
END_TEST

START_TEST(a_conflict_shows_how_each_size_arose)
{
    Inferred inferred =
        infer_sketch("input x float32[1,1,10]; const twice float32[3] 1 1 2;"
                     "a = MaxPool(x) " HALVED "r = Relu(a); b = MaxPool(r) " HALVED
                     "u = Resize(b, _, twice); j = Concat(u, r) axis=1; y = Add(j, a)");
    ck_assert_str_eq(inferred.conflicts, "j_node: needs the sizes 6 and 5 to be equal\n"
                                         "10 in input 'x' -> 5 at MaxPool 'a_node' -> 3 at MaxPool "
                                         "'b_node' -> 6 at Resize 'u_node'\n"
                                         "10 in input 'x' -> 5 at MaxPool 'a_node'\n");
    ck_assert_str_eq(inferred.y, "float32[...]");
    ck_assert_str_eq(inferred.losses, "j_node 2; ");
}
END_TEST

#define MATRIX "input x float32[2,6]; "

static const struct {
    const char *source, *message;
} conflicts[] = {
    {MATRIX "const k float32[4] 0; y = Add(x, k)", "needs the sizes 6 and 4 to be equal"},
    {MATRIX "const s int64[2] 5 -1; y = Reshape(x, s)", "cannot reshape [2,6] into [5,-1]"},
    {MATRIX "const s int64[2] -1 -1; y = Reshape(x, s)", "cannot reshape [2,6] into [-1,-1]"},
    {MATRIX "const a int64[1] 0; y = Squeeze(x, a)", "cannot remove axis 0, whose size is 2"},
    {MATRIX "y = Concat(x, x) axis=2", "has no axis 2 in a shape of rank 2"},
    {MATRIX "y = Transpose(x) perm=[0,0]", "lists an axis twice"},
    {MATRIX "const s int64[2] 1; const e int64[2] 5; const a int64[2] 1 -1; y = Slice(x, s, e, a)",
     "lists an axis twice"},
    {"opset 18;" MATRIX "const p int64[4] 1; const a int64[2] 0 -2; y = Pad(x, p, _, a)",
     "lists an axis twice"},
    {"opset 18;" MATRIX "const s float32[2] 2; y = Resize(x, _, s) axes=[1,1]",
     "lists an axis twice"},
    {"opset 18;" MATRIX "const s int64[2] 3 4; y = CenterCropPad(x, s) axes=[1,-1]",
     "lists an axis twice"},
    {MATRIX "a, b, c, y = Split(x) axis=1", "cannot divide 6 into 4 equal parts"},
    {MATRIX "const s int64[2] 1 2; a, y = Split(x, s) axis=1",
     "cannot split 6 into parts that add up to 3"},
    {MATRIX "const i int64[] 2; y = Gather(x, i)", "has the index 2 for an axis of size 2"},
    {MATRIX "const k int64[1] 7; y, i = TopK(x, k)", "cannot keep 7 of 6 elements"},
    {MATRIX "const p int64[4] 0 -7 0 0; y = Pad(x, p)", "would make a size of -1"},
    {MATRIX "const k float32[1,6,3] 0; y = Conv(x, k)",
     "needs rank 3 for input 0, which has rank 2"},
    {"input x float32[1,1,2]; const k float32[1,1,5] 0; y = Conv(x, k)",
     "has a window of 5, which does not fit in a size of 2"},
};

START_TEST(operands_that_cannot_fit_are_conflicts)
{
    assert_contains(infer_sketch(conflicts[_i].source).conflicts, conflicts[_i].message);
}
END_TEST

START_TEST(declared_shapes_are_only_claims)
{
    Inferred inferred = infer_sketch(
        "input x float32[n,4]; a = Relu(x); b = Relu(a); c = Relu(b); d = Relu(c); e = Relu(d);"
        "declare a float32[1,4]; declare b float32[-1,4]; declare c float32[n,5];"
        "declare d int64[n,4]; declare e float32[other,?]; y = Relu(e); output y float32[n]");
    ck_assert_str_eq(inferred.claims,
                     "contradicted y; stale a; negative b; contradicted c; contradicted d; ");
    ck_assert_str_eq(inferred.y, "float32[n,4]");
}
END_TEST

START_TEST(an_unknown_operator_costs_only_what_depends_on_it)
{
    Inferred inferred =
        infer_sketch("opset 17; opset vendor 1; input x float32[2,3]; u = vendor.Magic(x);"
                     "declare u float32[2,3]; a = Relu(u); b = Add(a, x); y = Relu(x)");
    ck_assert_str_eq(inferred.losses, "u_node 3 unknown; ");
    ck_assert_str_eq(inferred.y, "float32[2,3]");
}
END_TEST

TEST_CASE(notes)
{
    tcase_add_loop_test(tcase, conditions_are_in_the_users_terms, 0, COUNT_OF(conditions));
    tcase_add_test(tcase, a_fixed_batch_keeps_its_name);
    tcase_add_test(tcase, a_conflict_shows_how_each_size_arose);
    tcase_add_loop_test(tcase, operands_that_cannot_fit_are_conflicts, 0, COUNT_OF(conflicts));
    tcase_add_test(tcase, declared_shapes_are_only_claims);
    tcase_add_test(tcase, an_unknown_operator_costs_only_what_depends_on_it);
}

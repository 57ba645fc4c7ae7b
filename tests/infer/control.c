/* If, Loop, Scan and model-local functions. */
#include "tests/infer/expect.h"

#define START "input x float32[n,4]; input c bool[]; "
#define LOOP_INPUTS "input i int64[]; input go bool[]; input v; "
#define LOCAL "opset 17; opset local 1; " START

static const Example examples[] = {
    {START "y = If(c) then_branch={ t = Relu(x); output t } else_branch={ e = Concat(x, x) axis=1; "
           "output e }",
     "float32[n,unknown]"},
    {START "y = If(c) then_branch={ t = Relu(x); output t } else_branch={ e = ReduceSum(x) "
           "keepdims=0; output e }",
     "float32[...]"},
    /* The branch that is not taken could not run, which is no fault. */
    {START
     "const yes bool[] 1; const one int64[1] 1; y = If(yes) then_branch={ t = Relu(x); output t }"
     " else_branch={ e = Squeeze(x, one); output e }",
     "float32[n,4]"},
    /* What must hold inside a branch says nothing about the sizes outside it. */
    {"input u float32; input c bool[]; const k float32[4,2] 1; f = Flatten(u);"
     "b = If(c) then_branch={ t = MatMul(f, k); output t } else_branch={ e = Relu(f); output e }; "
     "y = Relu(f)",
     "float32[unknown,unknown]"},
    {"input u float32; const k float32[4,2] 1; f = Flatten(u); y = Relu(f); t = MatMul(f, k)",
     "float32[unknown,4]"},

    {START "const m int64[] 5; y, s = Loop(m, _, x) body={ " LOOP_INPUTS
           "r = Relu(v); output go; output r; output r }",
     "float32[n,4]"},
    {START "const m int64[] 5; l, y = Loop(m, _, x) body={ " LOOP_INPUTS
           "r = Relu(v); output go; output r; output r }",
     "float32[5,n,4]"},
    {START "const m int64[] 5; l, y = Loop(m, _, x) body={ " LOOP_INPUTS
           "r = Relu(v); d = Not(c); output d; output r; output r }",
     "float32[count,n,4]"},
    {START "y = Loop(_, c, x) body={ " LOOP_INPUTS "r = Concat(v, x) axis=0; output go; output r }",
     "float32[unknown,4]"},
    /* The second size changes only once the first has. */
    {"input x float32[2,2]; input c bool[]; y = Loop(_, c, x) body={ " LOOP_INPUTS
     "t = Transpose(v); r = Concat(t, t) axis=0; output go; output r }",
     "float32[unknown,unknown]"},
    {"const z int64[] 0; const one int64[] 1; input c bool[]; y = Loop(_, c, z) body={ " LOOP_INPUTS
     "r = Add(v, one); output go; output r }",
     "int64[]"},
    /* Each member has the size of its own turn. */
    {"const m int64[] 5; const zero int64[] 0; const one int64[] 1; e = SequenceEmpty() "
     "dtype=int64;"
     "l = Loop(m, _, e) body={ " LOOP_INPUTS
     "r = Range(zero, i, one); s = SequenceInsert(v, r); output go; output s };"
     "a = SequenceAt(l, zero); b = SequenceAt(l, one); p = Size(a); q = Size(b); y = Sub(p, q)",
     "int64[] = unknown-unknown"},
    /* A turn proves that there is one, but only to the body. */
    {"input m bool[9]; f = NonZero(m); n = Size(f); const one int64[] 1;"
     "l = Loop(n, _, n) body={ " LOOP_INPUTS
     "a = Add(i, one); b = Max(a, n); output go; output b }; y = Min(n, one)",
     "int64[] = min(count,1)"},
    {START "const z float32[4] 0; l, y = Scan(z, x) num_scan_inputs=1 scan_output_axes=[1]"
           " body={ input s; input e; a = Add(s, e); output a; output a }",
     "float32[4,n]"},
    {"opset 8; input x float32[b,t,4]; input z float32[b,4]; l, y = Scan(_, z, x) num_scan_inputs=1"
     " body={ input s; input e; a = Add(s, e); output a; output a }",
     "float32[b,t,4]"},

    {LOCAL "function local.Join { input v; d = Concat(v, v) axis=@along; output d };"
           "a = local.Join(x) along=0; y = local.Join(a) along=1",
     "float32[2*n,8]"},
    {LOCAL "function local.Sum { input v; input axes; d = ReduceSum(v, axes); output d }; y = "
           "local.Sum(x)",
     "float32[1,1]"},
    {LOCAL "function local.Again { input v; d = local.Again(v); output d }; y = local.Again(x)",
     "?"},
};

START_TEST(subgraphs_and_calls_are_inferred)
{
    assert_example(&examples[_i]);
}
END_TEST

START_TEST(a_branch_that_may_not_run_sets_no_condition)
{
    Inferred inferred = infer_sketch(START "const s int64[2] 1 4; const bad int64[2] 3 3;"
                                           "y = If(c) then_branch={ t = Reshape(x, s); output t }"
                                           " else_branch={ e = Reshape(x, bad); output e }");
    ck_assert_str_eq(inferred.conditions, "");
    assert_contains(inferred.conflicts, "e_node (branch): cannot reshape [n,4] into [3,3]");
}
END_TEST

START_TEST(a_conflict_in_a_function_is_laid_at_the_call)
{
    Inferred inferred =
        infer_sketch(LOCAL "function local.Square { input v; d = MatMul(v, v); output d };"
                           "input w float32[2,3]; y = local.Square(w)");
    assert_contains(inferred.conflicts,
                    "y_node: calls 'Square', where MatMul 'd_node' needs the sizes 3 and 2");
}
END_TEST

START_TEST(calls_that_multiply_without_end_are_cut_short)
{
    enum { LEVELS = 40 };
    Text source = {0};
    text_append(&source, LOCAL "function local.F0 { input v; d = Identity(v); output d }\n");
    for (int level = 1; level <= LEVELS; level++)
        text_printf(
            &source,
            "function local.F%d { input v; a = local.F%d(v); d = local.F%d(a); output d }\n", level,
            level - 1, level - 1);
    text_printf(&source, "y = local.F%d(x)", LEVELS);
    ck_assert_str_eq(infer_sketch(text_finish(&source, &test_arena)).y, "?");
}
END_TEST

TEST_CASE(control)
{
    tcase_add_loop_test(tcase, subgraphs_and_calls_are_inferred, 0, COUNT_OF(examples));
    tcase_add_test(tcase, a_branch_that_may_not_run_sets_no_condition);
    tcase_add_test(tcase, a_conflict_in_a_function_is_laid_at_the_call);
    tcase_add_test(tcase, calls_that_multiply_without_end_are_cut_short);
}

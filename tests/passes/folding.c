/* Constants, shape arithmetic, constant branches and repeated work. */
#include "tests/passes/expect.h"

#define SIZES                                                                                      \
    "input x float32[n,4,h,w]; const zero int64[1] 0; const i0 int64[] 0; const i1 int64[] 1;"     \
    "const rest int64[1] -1; s = Shape(x); n0 = Gather(s, i0); n = Unsqueeze(n0, zero);"           \
    "c0 = Gather(s, i1); c = Unsqueeze(c0, zero)"

START_TEST(hidden_weights_become_initializers)
{
    assert_examples(
        "input x float32[n,2]",
        EXAMPLES(
            {"w = Constant() value=float32[2,2] 1 2 3 4; y = MatMul(x, w)", "MatMul"},
            {"k = Constant() value_float=0.5; y = Mul(x, k)", "Mul"},
            {"k = Constant() value_ints=[1,0]; y = Gather(x, k) axis=1", "Gather"},
            {"y = Constant() value=float32[2] 1 2", ""},
            {"const h float16[2,40000] ~1; w = Cast(h) to=float32; y = MatMul(x, w)", "MatMul"},
            {"const t float32[40000,2] ~1; w = Transpose(t); y = MatMul(x, w)", "MatMul"},
            {"input c bool[]; y = If(c) then_branch={ k = Constant() value=float32[1,2] 3; output "
             "k }"
             " else_branch={ j = Constant() value_float=2.0; e = Mul(x, j); output e }",
             "If{}{Mul}"}));
}

START_TEST(a_branch_that_gives_a_constant_declares_its_type)
{
    Model *model =
        sketch("input c bool[]; y = If(c) then_branch={ t = Constant() value_int=1; output t }"
               " else_branch={ e = Cast(c) to=int64; output e }; output y");
    prune_checked(model, NULL);
    const Graph *branch = node_graph(node_making(model, "y"), "then_branch");
    ck_assert_int_eq(branch->outputs.items[0].type->element, ELEMENT_INT64);
}

START_TEST(computed_scales_become_constant)
{
    Model *model = sketch("input x float32[1,1,4,4]; const a float32[2] 1; const b float32[2] 2;"
                          "scales = Concat(a, b) axis=0; y = Resize(x, _, scales); output y");
    prune_checked(model, NULL);
    ck_assert_str_eq(constant_input(model, "y", 2), "[1,1,2,2]");
}

START_TEST(folding_does_not_swell_the_file)
{
    assert_examples(
        "input x float32[1]; const k float32[] 2",
        EXAMPLES({"const s int64[2] 20 20; e = Expand(k, s); y = Add(x, e)", "Add"},
                 {"const s int64[2] 300 300; e = Expand(k, s); y = Add(x, e)", NULL},
                 {"const s int64[2] 100 100; const t int64[3] 1 100 100; e = Expand(k, s);"
                  "f = Expand(k, t); y = Sum(x, e, f)",
                  NULL},
                 {"const w float32[200,200] ~1; t = Transpose(w); y = Sum(x, w, t)", NULL}));
}

START_TEST(quantized_weights_stay_quantized)
{
    assert_examples("input x float32[n,2]; const q int8[2,2] 1 2 3 4; const s float32[] 0.1",
                    EXAMPLES({"w = DequantizeLinear(q, s); t = Transpose(w); y = Add(s, t)", NULL},
                             {"f = Cast(q) to=float32; w = Mul(f, s); y = MatMul(x, w)", NULL},
                             {"a = DequantizeLinear(q, s); b = DequantizeLinear(q, s);"
                              "c = MatMul(x, a); y = MatMul(c, b)",
                              NULL}));
}

START_TEST(random_numbers_are_neither_folded_nor_merged)
{
    Model *model = sketch("const k float32[2] 1; a = RandomNormalLike(k); b = RandomNormalLike(k);"
                          "y = Sub(a, b); output y");
    ck_assert_str_eq(prune_checked(model, NULL), "");
}

START_TEST(shape_arithmetic_folds_and_sizes_stay_dynamic)
{
    assert_examples(
        SIZES,
        EXAMPLES(
            {"y = Mul(c, c)", ""}, {"y = Mul(n, c)", "Shape Gather Mul"},
            {"f = Cast(c0) to=float32; r = Sqrt(f); y = Div(x, r)", "Div"},
            {"t = Concat(n, c, rest) axis=0; y = Reshape(x, t)", "Reshape"},
            {"t = Concat(c, n, rest) axis=0; y = Reshape(x, t)", "Shape Gather Concat Reshape"},
            {"input z float32[n,1]; t = Concat(n, c) axis=0; y = Expand(z, t)", "Expand"},
            {"r = Relu(x); u = Shape(r); y = Add(s, u)", "Shape Add"}));
}

START_TEST(a_constant_target_uses_0_and_minus_1)
{
    Model *model =
        sketch(SIZES "; t = Concat(n, c, rest) axis=0; y = Reshape(x, t) allowzero=1; output y");
    prune_checked(model, NULL);
    ck_assert_str_eq(constant_input(model, "y", 1), "[0,4,-1]");
    ck_assert_ptr_null(node_attribute(node_making(model, "y"), "allowzero"));
}

START_TEST(a_target_that_checks_a_size_stays)
{
    Model *model = sketch(
        SIZES "; input z float32[m,4]; t = Concat(n, c) axis=0; y = Reshape(z, t); output y");
    prune_checked(model, NULL);
    ck_assert_str_eq(operators_of(model), "Shape Gather Concat Reshape");
}

#define LINE "input x float32[1,1,h]; const z int64[1] 0; const last int64[1] 2;"

/* In each, the Concat refuses some sizes, and only a part of its shape is used. */
static const struct {
    const char *source, *operators;
} measured_checks[] = {
    {LINE "const e int64[1] 7; s = Slice(x, z, e, last); const k float32[1,1,7] 1;"
          "j = Concat(s, k) axis=1",
     "Slice Concat Shape"},
    /* The Split asks less of the same size, and asks first. */
    {LINE "l, r = Split(x) axis=2; output l; p = MaxPool(x) kernel_shape=[8] strides=[8];"
          "const k float32[3] 1 1 8; u = Resize(p, _, k); j = Concat(u, x) axis=1",
     "Split MaxPool Resize Concat Shape"},
};

START_TEST(a_check_that_is_only_measured_stays)
{
    Model *model = sketch("%s; y = Shape(j) end=2; output y", measured_checks[_i].source);
    prune_checked(model, NULL);
    ck_assert_str_eq(operators_of(model), measured_checks[_i].operators);
}
END_TEST

START_TEST(an_open_size_is_not_used_beside_one_that_may_be_0)
{
    Model *model =
        sketch("input x float32[n,8]; const zero int64[1] 0; const one int64[1] 1;"
               "const two int64[1] 2; input keep bool[n]; k = Compress(x, keep) axis=0;"
               "input z float32[1,m]; r = ReduceSum(k, one); a = Mul(r, z); s = Shape(a);"
               "rows = Gather(s, zero); columns = Gather(s, one);"
               "t = Concat(rows, one, columns) axis=0; y = Reshape(a, t) allowzero=1; output y");
    prune_checked(model, NULL);
    ck_assert_ptr_nonnull(node_making(model, "y")->inputs[1]->producer);
}

START_TEST(declared_shapes_are_not_folded_from)
{
    Model *model = sketch("opset other 1; opset 17; input x float32[n,4]; a = other.Mystery(x);"
                          "declare a float32[1,4]; y = Shape(a); output y");
    prune_checked(model, NULL);
    ck_assert_str_eq(operators_of(model), "Mystery Shape");
}

START_TEST(a_known_branch_is_inlined)
{
    assert_examples(SIZES "; const four int64[] 4; input free bool[]",
                    EXAMPLES({"k = Equal(c0, four); y = If(k) then_branch={ const j float32[] 2; t "
                              "= Mul(x, j); output t }"
                              " else_branch={ e = Neg(x); output e }",
                              "Mul"},
                             {"k = Equal(n0, i1); y = If(k) then_branch={ t = Abs(x); output t }"
                              " else_branch={ e = Neg(x); output e }",
                              "Shape Gather Equal If{Abs}{Neg}"},
                             {"k = Greater(n0, i0); y = If(k) then_branch={ t = Abs(x); output t }"
                              " else_branch={ e = Neg(x); output e }",
                              "Shape Gather Greater If{Abs}{Neg}"},
                             {"const no bool[] 0; a = If(no) then_branch={ t = Abs(x); output t }"
                              " else_branch={ t = Neg(x); u = Exp(t); output u };"
                              "y = If(free) then_branch={ t = Relu(a); output t } else_branch={ u "
                              "= Sin(a); output u }",
                              "Neg Exp If{Relu}{Sin}"}));
}

START_TEST(repeated_work_is_done_once)
{
    assert_examples("input x float32[n,4]; const j float32[4] 1 2 3 4; const k float32[4] 1 2 3 4",
                    EXAMPLES({"a = Mul(x, j); b = Mul(k, x); c = Exp(a); d = Exp(b); y = Add(c, d)",
                              "Mul Exp Add"},
                             {"a = Sub(x, j); b = Sub(j, x); y = Mul(a, b)", NULL},
                             {"a = Elu(x) alpha=0.5; b = Elu(x) alpha=0.25; y = Mul(a, b)", NULL},
                             {"a, b = Split(x) axis=1; c, y = Split(x) axis=1; output a", "Split"},
                             {"a = Exp(x); y = Exp(x); output a", NULL},
                             {"input c bool[]; y = If(c) then_branch={ t = Exp(x); output t }"
                              " else_branch={ e = Exp(x); output e }",
                              NULL}));
}

START_TEST(weights_that_differ_only_in_the_middle_stay_apart)
{
    Model *model = sketch("input x float32[100]; const a float32[100] 1; const b float32[100] 1;"
                          "const c float32[100] 1; y = Sum(x, a, b, c); output y");
    for (const char *name = "bc"; *name; name++) {
        Value *value = value_named(model, (char[]){*name, 0});
        Tensor *tensor = tensor_copy(&model->arena, value->initializer);
        tensor_set_real(tensor, 50, 2);
        value->initializer = tensor;
    }
    ck_assert_str_eq(prune_checked(model, NULL),
                     "equal-initializers: replaced 'c' by 'b', which is equal\n");
}

TEST_CASE(folding)
{
    tcase_add_test(tcase, hidden_weights_become_initializers);
    tcase_add_test(tcase, a_branch_that_gives_a_constant_declares_its_type);
    tcase_add_test(tcase, computed_scales_become_constant);
    tcase_add_test(tcase, folding_does_not_swell_the_file);
    tcase_add_test(tcase, quantized_weights_stay_quantized);
    tcase_add_test(tcase, random_numbers_are_neither_folded_nor_merged);
    tcase_add_test(tcase, shape_arithmetic_folds_and_sizes_stay_dynamic);
    tcase_add_test(tcase, a_constant_target_uses_0_and_minus_1);
    tcase_add_test(tcase, a_target_that_checks_a_size_stays);
    tcase_add_loop_test(tcase, a_check_that_is_only_measured_stays, 0, COUNT_OF(measured_checks));
    tcase_add_test(tcase, an_open_size_is_not_used_beside_one_that_may_be_0);
    tcase_add_test(tcase, declared_shapes_are_not_folded_from);
    tcase_add_test(tcase, a_known_branch_is_inlined);
    tcase_add_test(tcase, repeated_work_is_done_once);
    tcase_add_test(tcase, weights_that_differ_only_in_the_middle_stay_apart);
}

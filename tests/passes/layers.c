/* What is folded into Conv, Gemm and MatMul. */
#include "tests/passes/expect.h"

#define IMAGE                                                                                      \
    "input x float32[n,4,6,6]; const w float32[4,4,3,3] ~0.3; const b float32[4] ~1;"              \
    "const g float32[4] 1 0.5 -2 3; const m float32[4] ~1; const v float32[4] 0.2 0.4 1 2"
#define ROWS "input x float32[n,3]; const w float32[3,4] ~1; const b float32[4] ~1"
#define NORMALIZED "; y = BatchNormalization(a, g, b, m, v) epsilon=0.01"

START_TEST(batch_norm_folds)
{
    assert_examples(
        IMAGE,
        EXAMPLES(
            {"a = Conv(x, w)" NORMALIZED, "Conv"}, {"a = Conv(x, w, b)" NORMALIZED, "Conv"},
            {"a = ConvTranspose(x, w, b)" NORMALIZED, "ConvTranspose"},
            {"const u float32[4,2,2,2] ~1; a = ConvTranspose(x, u) group=2" NORMALIZED,
             "ConvTranspose"},
            {"input r float32[n,3]; const u float32[4,3] ~1; a = Gemm(r, u) transB=1" NORMALIZED,
             "Gemm"},
            {"a = Conv(x, w); output a" NORMALIZED, NULL}, {"a = Relu(x)" NORMALIZED, NULL},
            {"input u float32[4,4,1,1]; a = Conv(x, u)" NORMALIZED, NULL},
            {"const u float32[6,4] ~1; a = MatMul(x, u)" NORMALIZED,
             "MatMul Sum BatchNormalization"},
            {"a = Conv(x, w); y, p, q = BatchNormalization(a, g, b, m, v) training_mode=1", NULL}));
}

START_TEST(arithmetic_folds_into_a_convolution)
{
    assert_examples(IMAGE "; const c float32[4,1,1] 1 2 3 -4; const k float32[] 3; a = Conv(x, w)",
                    EXAMPLES({"s = Mul(c, a); t = Add(s, c); u = Div(t, k); y = Sub(u, c)", "Conv"},
                             {"y = Sub(c, a)", NULL}, {"y = Div(c, a)", NULL},
                             {"y = Mul(a, g)", NULL},
                             {"const e float32[1,1,4,1,1] 2; y = Mul(a, e)", NULL},
                             {"const mask float32[4,1,1] 0 0 -10000 0; y = Add(a, mask)", NULL},
                             {"s = Mul(a, k); y = Add(s, a)", NULL}));
}

START_TEST(products_take_their_bias)
{
    assert_examples(
        ROWS,
        EXAMPLES(
            {"a = MatMul(x, w); y = Add(b, a)", "Gemm"},
            {"a = Gemm(x, w, b); c = Mul(a, b); y = Add(c, b)", "Gemm"},
            {"input z float32[n,2,3]; a = MatMul(z, w); c = Mul(a, b); y = Add(c, b)",
             "MatMul Add"},
            {"input z float32[2,3]; const c float32[2,1] 1 2; a = Gemm(z, w, c); y = Mul(a, b)",
             NULL},
            {"input z int32[n,3]; const u int32[3,1] 2; const c int32[1] 5; a = MatMul(z, u);"
             "y = Add(a, c)",
             NULL}));
}

START_TEST(a_product_between_reshapings_becomes_a_gemm)
{
    assert_examples(
        "input x float32[n,2,2,3]; const w float32[3,4] ~1; const b float32[4] ~1;"
        "const s int64[3] 0 4 3; r = Reshape(x, s); m = MatMul(r, w); a = Add(b, m)",
        EXAMPLES({"const t int64[2] -1 8; y = Reshape(a, t)", "Reshape Gemm Reshape"},
                 {"const t int64[4] -1 0 2 2; y = Reshape(a, t)", "Reshape Gemm Reshape"},
                 {"const t int64[4] 0 4 2 2; y = Reshape(a, t)", "Reshape Gemm Reshape"},
                 {"y = Relu(a)", NULL}, {"y = Flatten(a); output r", NULL}));
}

START_TEST(a_large_shared_weight_is_not_copied)
{
    assert_examples("input x float32[n,32]; const w float32[32,32] ~0.2; const k float32[] 3",
                    EXAMPLES({"a = MatMul(x, w); b = Mul(a, k); y = MatMul(b, w)", NULL}));
}

START_TEST(a_weight_keeps_its_name_and_stays_finite)
{
    Model *model = sketch("input x float16[1,1]; const w float16[1,1] 600; const k float16[] 100;"
                          "a = MatMul(x, w); b = Mul(a, k); y = Mul(b, k); output y");
    prune_checked(model, NULL);
    ck_assert_str_eq(operators_of(model), "MatMul Mul");
    ck_assert_double_eq(tensor_real(value_named(model, "w")->initializer, 0), 60000);
}

START_TEST(zero_padding_folds)
{
    assert_examples(
        IMAGE "; const p int64[8] 0 0 1 2 0 0 0 3",
        EXAMPLES({"a = Pad(x, p); y = Conv(a, w) pads=[1,0,0,1] strides=[2,2]", "Conv"},
                 {"a = Pad(x, p); y = Conv(a, w) auto_pad=\"VALID\"", "Conv"},
                 {"opset 18; const q int64[2] 1 2; const e int64[1] -1; a = Pad(x, q, _, e);"
                  "y = Conv(a, w)",
                  "Conv"},
                 {"a = Pad(x, p); y = Conv(a, w) auto_pad=\"SAME_UPPER\"", NULL},
                 {"a = Pad(x, p) mode=\"edge\"; y = Conv(a, w)", NULL},
                 {"const k float32[] 1; a = Pad(x, p, k); y = Conv(a, w)", NULL},
                 {"const q int64[8] 1 0 0 0 0 0 0 0; a = Pad(x, q); y = Conv(a, w)", NULL},
                 {"const q int64[8] 0 0 -1 0 0 0 0 0; a = Pad(x, q); y = Conv(a, w)", NULL},
                 {"a = Pad(x, p); y = MaxPool(a) kernel_shape=[2,2]", NULL}));
}

START_TEST(gemm_loses_its_factors)
{
    const char *gemm = "y = Gemm(x, w, b) alpha=0.25 beta=2.0";
    assert_examples(ROWS, EXAMPLES({gemm, NULL}));
    Model *model = sketch("input x float32[n,1]; const w float32[1,2] 4 8; const b float32[2] 1 3;"
                          "%s; z = MatMul(x, w); output y; output z",
                          gemm);
    prune_checked(model, NULL);
    ck_assert_uint_eq(node_making(model, "y")->attributes.count, 0);
    ck_assert_str_eq(constant_input(model, "y", 1), "[1,2]");
    ck_assert_str_eq(constant_input(model, "y", 2), "[2,6]");
    ck_assert_str_eq(constant_input(model, "z", 1), "[4,8]");
}

START_TEST(each_layer_gets_its_own_bias)
{
    Model *model =
        sketch(IMAGE "; y_node_bias = Conv(x, w, b); y = Conv(y_node_bias, w, b); output y");
    assert_contains(prune_checked(model, NULL), "its own copy of the bias 'b'");
    const Node *first = node_making(model, "y_node_bias"), *second = node_making(model, "y");
    ck_assert_ptr_eq(first->inputs[1], second->inputs[1]);
    ck_assert_ptr_ne(first->inputs[2], second->inputs[2]);
    ck_assert(tensor_equal(first->inputs[2]->initializer, second->inputs[2]->initializer));
}

TEST_CASE(layers)
{
    tcase_add_test(tcase, batch_norm_folds);
    tcase_add_test(tcase, arithmetic_folds_into_a_convolution);
    tcase_add_test(tcase, products_take_their_bias);
    tcase_add_test(tcase, a_product_between_reshapings_becomes_a_gemm);
    tcase_add_test(tcase, a_large_shared_weight_is_not_copied);
    tcase_add_test(tcase, a_weight_keeps_its_name_and_stays_finite);
    tcase_add_test(tcase, zero_padding_folds);
    tcase_add_test(tcase, gemm_loses_its_factors);
    tcase_add_test(tcase, each_layer_gets_its_own_bias);
}

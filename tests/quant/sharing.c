/* Which values take the scale of the Concat that reads them, and which stay unrounded. */
#include "ir/query.h"
#include "tests/quant/run.h"

/* As in a C2f block: half of `a` goes on to a layer whose result `c` has this size. */
#define BLOCK(size)                                                                                \
    "input x float32[1,8,8,8]; const w float32[8,8,1,1] ~0.3; const u float32[4,4,1,1] ~" size     \
    "\n"                                                                                           \
    "const v float32[4,12,1,1] ~0.3; a = Conv(x, w); p, q = Split(a) axis=1; c = Conv(q, u)\n"     \
    "j = Concat(p, q, c) axis=1; y = Conv(j, v)"

static double scale_of(const char *name)
{
    const Node *dequantizer = graph_find_value(result.model->graph, name)->producer;
    return tensor_real(dequantizer->inputs[1]->initializer, 0);
}

START_TEST(a_split_keeps_its_finer_scale_beside_a_wide_input)
{
    quantized(BLOCK("4"), (QuantOptions){.skipped_steps = STEP_EQUALIZE});
    ck_assert_double_eq(scale_of("c"), scale_of("j"));
    ck_assert_double_eq(scale_of("p"), scale_of("q"));
    ck_assert_double_lt(scale_of("q"), scale_of("j") / 2);
}

START_TEST(a_split_shares_a_scale_that_is_no_coarser)
{
    quantized(BLOCK("0.1"), (QuantOptions){.skipped_steps = STEP_EQUALIZE});
    ck_assert_double_eq(scale_of("q"), scale_of("j"));
}

START_TEST(queries_and_keys_are_not_rounded)
{
    const char *model =
        "input x float32[1,32,4,4]; const w float32[16,32,1,1] ~0.1; const u float32[16,64] ~0.3\n"
        "const rows int64[3] 1 16 16; a = Conv(x, w); r = Reshape(a, rows); q, k = Split(r) "
        "axis=1\n"
        "t = Transpose(q) perm=[0,2,1]; s = MatMul(t, k); p = Softmax(s); h = MatMul(p, u)\n"
        "const last float32[64,2] ~0.3; g = Relu(h); y = MatMul(g, last)";
    quantized(model, (QuantOptions){0});
    ck_assert_uint_eq(kernel_count("QGemm"), 1);
    ck_assert_uint_eq(kernel_count("QLinearConv"), 0);
    quantized(model, (QuantOptions){.skipped_steps = STEP_FLOAT_ENDS});
    ck_assert_uint_eq(kernel_count("QLinearConv"), 1);
}

TEST_CASE(sharing)
{
    tcase_add_checked_fixture(tcase, NULL, tear_down);
    tcase_add_test(tcase, a_split_keeps_its_finer_scale_beside_a_wide_input);
    tcase_add_test(tcase, a_split_shares_a_scale_that_is_no_coarser);
    tcase_add_test(tcase, queries_and_keys_are_not_rounded);
}

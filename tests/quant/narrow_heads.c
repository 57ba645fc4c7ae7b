/* A last layer with few outputs. */
#include "tests/quant/run.h"

#define BODY(width)                                                                                \
    "input x float32[8," width "]; const w float32[" width ",64] ~0.05; a = MatMul(x, w)\n"        \
    "h = Relu(a)\n"
#define MAP(side)                                                                                  \
    "input x float32[1,400,6,6]; const w float32[32,400," side "," side                            \
    "] ~0.02; a = Conv(x, w); h = Relu(a)\n"
#define LARGE BODY("4000")

static const struct {
    const char *model;
    size_t floats;
} heads[] = {
    {LARGE "const v float32[64,4] ~0.3; y = MatMul(h, v)", 1},
    {LARGE "const v float32[16,64] ~0.3; b = Gemm(h, v) transB=1; y = Sigmoid(b)", 1},
    {MAP("3") "const v float32[1,32,1,1] ~0.3; y = Conv(h, v)", 1},
    /* Reading its input as floats would take too long. */
    {MAP("1") "const v float32[1,32,1,1] ~0.3; y = Conv(h, v)", 0},
    {MAP("1") "const v float32[1,32,1,1] ~0.3; p = GlobalAveragePool(h); y = Conv(p, v)", 0},
    /* Too wide, not last, or too large a part of the model, alone or together. */
    {LARGE "const v float32[64,17] ~0.3; y = MatMul(h, v)", 0},
    {LARGE "const v float32[64,4] ~0.3; const u float32[4,32] ~0.3; b = MatMul(h, v)\n"
           "r = Tanh(b); y = MatMul(r, u)",
     0},
    {BODY("64") "const v float32[64,4] ~0.3; y = MatMul(h, v)", 0},
    {LARGE "const v float32[64,16] ~0.3; const u float32[64,16] ~0.3; b = MatMul(h, v)\n"
           "c = MatMul(h, u); y = Concat(b, c) axis=1",
     0},
};

static size_t float_heads(void)
{
    size_t count = 0;
    for (size_t i = 0; i < result.float_nodes.count; i++)
        count += result.float_nodes.items[i].reason == FLOAT_NARROW_HEAD;
    return count;
}

START_TEST(stays_float_where_that_is_cheap)
{
    quantized(heads[_i].model, (QuantOptions){0});
    ck_assert_uint_eq(float_heads(), heads[_i].floats);
    ck_assert_double_gt(decibels(), 20);
}

START_TEST(is_rounded_on_request_and_for_an_accelerator)
{
    const char *name = "MatMul";
    const QuantOptions options[] = {
        {.skipped_steps = STEP_FLOAT_ENDS}, {.quantize = {&name, 1, 1}}, for_target("qnn")};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        quantized(heads[0].model, options[i]);
        ck_assert_uint_eq(float_heads(), 0);
    }
}

START_TEST(is_rounded_if_the_rest_is_kept_float)
{
    const char *name = "MatMul";
    quantized(heads[1].model, (QuantOptions){.keep_float = {&name, 1, 1}});
    ck_assert_uint_eq(float_heads(), 0);
}

TEST_CASE(narrow_heads)
{
    tcase_add_checked_fixture(tcase, NULL, tear_down);
    tcase_add_loop_test(tcase, stays_float_where_that_is_cheap, 0, COUNT_OF(heads));
    tcase_add_test(tcase, is_rounded_if_the_rest_is_kept_float);
    tcase_add_test(tcase, is_rounded_on_request_and_for_an_accelerator);
}

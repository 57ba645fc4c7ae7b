/* Quantized models that a default session would refuse or get wrong. */
#include "tests/quant/run.h"
#include "tests/support/sketch.h"

#define IMAGE                                                                                      \
    "input x float32[1,8,8,8]; const w float32[8,8,3,3] ~0.1; const v float32[8,8,1,1] ~0.3\n"     \
    "a = Conv(x, w) pads=[1,1,1,1]; r = Relu(a); b = Conv(r, v)\n"

/* The runtime folds these pads and we do not, so no rule sees that it will merge the Pad. */
static const char hidden_pad[] =
    IMAGE "const unit float32[8] 0 0 1 1 0 0 1 1; const n float32[] %d; h = Mul(unit, n)\n"
          "e = Celu(h); pads = Cast(e) to=int64; const k float32[] 2; low = Sub(b, k)\n"
          "p = Pad(low, pads); m = MaxPool(p) kernel_shape=[2,2]; y = Conv(m, v)";

/* A border of 1 gives wrong numbers, and one of 2 does not load. */
START_TEST(an_unknown_faulty_fusion_is_found_and_avoided)
{
    quantized(arena_printf(&test_arena, hidden_pad, _i), (QuantOptions){0});
    ck_assert_uint_gt(result.warnings.count, 0);
    assert_contains(result.warnings.items[0], "misoptimizes MaxPool after Pad");
    ck_assert_double_gt(decibels(), 25);
}
END_TEST

START_TEST(a_shrinking_cubic_resize_still_loads)
{
    quantized(IMAGE "const by float32[4] 1 1 0.5 0.5; s = Resize(b, _, by) mode=\"cubic\"\n"
                    "y = Transpose(s) perm=[0,2,3,1]",
              (QuantOptions){.skipped_steps = STEP_CHOOSE_FORMS | STEP_FLOAT_ENDS});
    ck_assert_double_gt(decibels(), 25);
}
END_TEST

START_TEST(a_float_softmax_between_integers_does_not_overflow)
{
    QuantOptions options = for_target("qnn");
    options.skipped_steps = STEP_CHOOSE_FORMS;
    quantized(IMAGE "const k float32[] 0.01; t = Transpose(b) perm=[0,1,3,2]; p = MatMul(b, t)\n"
                    "l = Mul(p, k); s = Softmax(l); m = MatMul(s, r); y = Conv(m, v)",
              options);
    ck_assert_double_gt(decibels(), 20);
}
END_TEST

TEST_CASE(optimizer)
{
    tcase_add_checked_fixture(tcase, NULL, tear_down);
    tcase_add_loop_test(tcase, an_unknown_faulty_fusion_is_found_and_avoided, 1, 3);
    tcase_add_test(tcase, a_shrinking_cubic_resize_still_loads);
    tcase_add_test(tcase, a_float_softmax_between_integers_does_not_overflow);
}

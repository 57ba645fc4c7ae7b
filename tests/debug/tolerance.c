#include "debug/tolerance.h"

#include <math.h>

#include "ir/build.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

static const struct {
    float second; /* of the optimized tensor, where the plain one has 2 */
    Tolerance tolerance;
    bool differ;
} rows[] = {
    {2.0001F, TOLERANCE_NONE, true}, {2.0001F, TOLERANCE_FINE, false},
    {2.1F, TOLERANCE_FINE, true},    {2.1F, TOLERANCE_COARSE, false},
    {4, TOLERANCE_COARSE, true},     {NAN, TOLERANCE_COARSE, true},
};

START_TEST(tells_rounding_from_a_fault)
{
    Text how = {0};
    const Tensor *plain = tensor_of_floats(&test_arena, FLOATS(1, 2, 3));
    const Tensor *optimized = tensor_of_floats(&test_arena, FLOATS(1, rows[_i].second, 3));
    bool differ = tensors_differ(&how, plain, optimized, rows[_i].tolerance, 0);
    assert_contains(text_finish(&how, &test_arena), differ ? "changes 1 of its 3 elements" : "");
    ck_assert_int_eq(differ, rows[_i].differ);
}
END_TEST

START_TEST(allows_one_step_in_a_tensor_of_zeros)
{
    Model *model =
        sketch("input x uint8[2]; const s float32[] 0.25; y = DequantizeLinear(x, s); output y");
    double step = value_step(value_named(model, "y"));
    const Tensor *plain = tensor_of_floats(&test_arena, FLOATS(0, 0));
    Text how = {0};
    ck_assert(!tensors_differ(&how, plain, tensor_of_floats(&test_arena, FLOATS(0, 0.25F)),
                              TOLERANCE_COARSE, step));
    ck_assert(tensors_differ(&how, plain, tensor_of_floats(&test_arena, FLOATS(0, 0.5F)),
                             TOLERANCE_COARSE, step));
    text_free(&how);
}
END_TEST

START_TEST(a_mask_hides_no_fault)
{
    Text how = {0};
    ck_assert(tensors_differ(&how, tensor_of_floats(&test_arena, FLOATS(1, -1e9F)),
                             tensor_of_floats(&test_arena, FLOATS(2, -1e9F)), TOLERANCE_FINE, 0));
    text_free(&how);
}
END_TEST

START_TEST(is_coarse_for_few_bits)
{
    ck_assert_int_eq(tolerance_of(sketch("input x float32[2]; y = Neg(x); output y")),
                     TOLERANCE_FINE);
    ck_assert_int_eq(tolerance_of(sketch("input x float16[2]; y = Neg(x); output y")),
                     TOLERANCE_COARSE);
    ck_assert_int_eq(tolerance_of(sketch("input x float32[2]; const s float32[] 1\n"
                                         "y = QuantizeLinear(x, s); output y")),
                     TOLERANCE_COARSE);
}
END_TEST

TEST_CASE(tolerance)
{
    tcase_add_loop_test(tcase, tells_rounding_from_a_fault, 0, COUNT_OF(rows));
    tcase_add_test(tcase, allows_one_step_in_a_tensor_of_zeros);
    tcase_add_test(tcase, a_mask_hides_no_fault);
    tcase_add_test(tcase, is_coarse_for_few_bits);
}

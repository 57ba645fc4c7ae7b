#include <math.h>

#include "ir/build.h"
#include "tests/support/test.h"

static const struct {
    ElementType type;
    double stored, read;
} conversions[] = {
    {ELEMENT_FLOAT16, 2049, 2048}, {ELEMENT_FLOAT16, 1e6, INFINITY},
    {ELEMENT_BFLOAT16, 259, 260},  {ELEMENT_INT4, -8, -8},
    {ELEMENT_UINT2, 3, 3},         {ELEMENT_INT8, -2.9, -2},
    {ELEMENT_BOOL, 0.5, 1},        {ELEMENT_INT64, 1e300, 0x1p63},
    {ELEMENT_INT32, NAN, 0},
};

START_TEST(an_element_is_stored_without_touching_its_neighbours)
{
    Tensor *tensor = tensor_new(&test_arena, conversions[_i].type, 1, (int64_t[]){3});
    tensor_set_real(tensor, 1, conversions[_i].stored);
    ck_assert(tensor_real(tensor, 1) == conversions[_i].read);
    ck_assert(tensor_real(tensor, 0) == 0 && tensor_real(tensor, 2) == 0);
}
END_TEST

START_TEST(impossible_sizes_are_refused)
{
    size_t count;
    size_t bytes;
    ck_assert(!tensor_measure(&count, &bytes, ELEMENT_FLOAT, 2, (int64_t[]){4, -1}));
    ck_assert(!tensor_measure(&count, &bytes, ELEMENT_FLOAT, 2, (int64_t[]){INT64_MAX, 2}));
    ck_assert(tensor_measure(&count, &bytes, ELEMENT_INT4, 1, (int64_t[]){5}));
    ck_assert_uint_eq(bytes, 3);
}
END_TEST

START_TEST(equality_is_of_bits)
{
    const Tensor *zero = tensor_of_floats(&test_arena, FLOATS(0.0F, NAN));
    ck_assert(tensor_equal(zero, tensor_copy(&test_arena, zero)));
    ck_assert(!tensor_equal(zero, tensor_of_floats(&test_arena, FLOATS(-0.0F, NAN))));
}
END_TEST

TEST_CASE(tensor)
{
    tcase_add_loop_test(tcase, an_element_is_stored_without_touching_its_neighbours, 0,
                        COUNT_OF(conversions));
    tcase_add_test(tcase, impossible_sizes_are_refused);
    tcase_add_test(tcase, equality_is_of_bits);
}

#include "analysis/saturation.h"

#include "tests/support/sketch.h"
#include "tests/support/test.h"

static const struct {
    const char *weight, *node;
    size_t pairs, saturating;
} weights[] = {
    {"[1,2,1,1] 64 64", "Conv(x, w)", 1, 0},
    {"[1,2,1,1] 64 65", "Conv(x, w)", 1, 1},
    {"[1,2,1,1] -64 -65", "Conv(x, w)", 1, 1},
    {"[1,2,1,1] 127 -127", "Conv(x, w)", 1, 0},
    /* Channels are neighbours; positions only where the channels run out. */
    {"[1,2,1,2] 100 100 0 0", "Conv(x, w)", 2, 0},
    {"[1,2,1,2] 100 0 100 0", "Conv(x, w)", 2, 1},
    {"[1,3,1,2] 0 100 0 0 100 0", "Conv(x, w)", 3, 1},
    {"[2,3,1,1] 0 0 100 100 0 0", "Conv(x, w)", 2, 0},
    {"[2,1,1,2] 100", "Conv(x, w) group=2", 0, 0},
    {"[2,1,1,2] 100", "Conv(x, w)", 2, 2},
    {"[2,2] 100 0 100 0", "MatMul(x, w)", 2, 1},
    {"[2,2] 100 100 0 0", "MatMul(x, w)", 2, 0},
    {"[2,2] 100 100 0 0", "Gemm(x, w) transB=1", 2, 1},
    {"[2,3,1] 0 0 100 100 0 0", "MatMul(x, w)", 2, 0},
    {"[2] 100", "MatMul(x, w)", 1, 1},
};

START_TEST(pairs_follow_the_order_of_the_kernel)
{
    Model *model = sketch("const w int8%s; y = %s", weights[_i].weight, weights[_i].node);
    const Tensor *weight = value_named(model, "w")->initializer;
    WeightLayout layout;
    ck_assert(weight_layout(&layout, node_making(model, "y"), weight));
    Saturation saturation = weight_saturation(&layout, weight);
    ck_assert_uint_eq(saturation.pairs, weights[_i].pairs);
    ck_assert_uint_eq(saturation.saturating, weights[_i].saturating);
}
END_TEST

START_TEST(an_impossible_weight_has_no_layout)
{
    Model *model = sketch("const e int8[2,0,1]; const v int8[2] 1; a = Conv(x, e); b = Conv(x, v)");
    WeightLayout layout;
    ck_assert(
        !weight_layout(&layout, node_making(model, "a"), value_named(model, "e")->initializer));
    ck_assert(
        !weight_layout(&layout, node_making(model, "b"), value_named(model, "v")->initializer));
}
END_TEST

TEST_CASE(saturation)
{
    tcase_add_loop_test(tcase, pairs_follow_the_order_of_the_kernel, 0, COUNT_OF(weights));
    tcase_add_test(tcase, an_impossible_weight_has_no_layout);
}

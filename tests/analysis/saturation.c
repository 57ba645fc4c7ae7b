#include "target/saturation.h"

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

static const struct {
    const char *target, *op, *shape;
    Pairing pairing;
} pairings[] = {
    {"cpu", "Conv", "[4,3,3,3]", PAIRS_OF_NEIGHBOURS},
    {"vnni", "Conv", "[4,3,3,3]", PAIRS_NONE},
    {"openvino", "Conv", "[4,3,3,3]", PAIRS_OF_ANY},
    {"openvino", "Conv", "[4,3,1,1]", PAIRS_OF_NEIGHBOURS},
    {"openvino", "Conv", "[4,2,3,3]", PAIRS_OF_NEIGHBOURS},
    {"openvino", "Conv", "[1,1,3,3]", PAIRS_NONE},
    {"openvino", "MatMul", "[3,4]", PAIRS_OF_NEIGHBOURS},
    {"openvino", "ConvTranspose", "[4,4,2,2]", PAIRS_OF_ANY},
    {"cpu", "ConvTranspose", "[4,4,2,2]", PAIRS_NONE},
};

START_TEST(the_target_decides_which_weights_pair)
{
    Model *model = sketch("const w int8%s 1; y = %s(x, w)", pairings[_i].shape, pairings[_i].op);
    const Node *node = node_making(model, "y");
    const Target *target;
    assert_ok(target_find(&target, pairings[_i].target, &test_error));
    WeightLayout layout = {0};
    weight_layout(&layout, node, value_named(model, "w")->initializer);
    ck_assert_int_eq(weight_pairing(&layout, node, target), pairings[_i].pairing);
}
END_TEST

START_TEST(any_two_weights_of_one_channel_and_sign_add_up)
{
    Model *model = sketch("const w int8[2,1,1,3] -70 127 -60 -90 0 2; y = Conv(x, w)");
    const Tensor *weight = value_named(model, "w")->initializer;
    WeightLayout layout;
    ck_assert(weight_layout(&layout, node_making(model, "y"), weight));
    ck_assert_int_eq(weight_worst_of_any_pair(&layout, weight), 130);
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
    tcase_add_loop_test(tcase, the_target_decides_which_weights_pair, 0, COUNT_OF(pairings));
    tcase_add_test(tcase, any_two_weights_of_one_channel_and_sign_add_up);
    tcase_add_test(tcase, an_impossible_weight_has_no_layout);
}

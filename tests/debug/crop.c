#include "reduce/crop.h"

#include "ir/attribute.h"
#include "ir/check.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

static bool crop_is_sound(Reproducer *reproducer, Crop crop)
{
    bool is_sound;
    reproducer_fill_inputs(reproducer);
    assert_ok(reproducer_crop(&is_sound, reproducer, crop, &test_error));
    assert_ok(model_check(reproducer->model, &test_error));
    return is_sound;
}

static const char *output_type(const Model *model)
{
    Text text = {0};
    text_append_type(&text, model->graph->outputs.items[0].type);
    return text_finish(&text, &test_arena);
}

START_TEST(keeps_either_half)
{
    Reproducer reproducer = {
        .model = sketch("const w float32[2,5] 0 1 2 3 4 5 6 7 8 9; y = Neg(w); output y")};
    ck_assert(crop_is_sound(&reproducer, (Crop){5, 1, true, .keeps_end = _i}));
    const Tensor *half = value_named(reproducer.model, "w")->initializer;
    static const int64_t expected[][6] = {{0, 1, 2, 5, 6, 7}, {2, 3, 4, 7, 8, 9}};
    ck_assert_uint_eq(half->count, 6);
    for (size_t i = 0; i < half->count; i++)
        ck_assert_int_eq(tensor_int(half, i), expected[_i][i]);
}
END_TEST

START_TEST(mends_groups_and_targets)
{
    Reproducer reproducer = {
        .model = sketch("input x float32[1,32,20,20]; const w float32[32,1,1,1] ~1\n"
                        "c = Conv(x, w) group=32; const s int64[3] 1 32 400\n"
                        "y = Reshape(c, s); output y float32[1,32,400]")};
    ck_assert(crop_is_sound(&reproducer, (Crop){.size = CROP_ANY, .axis = CROP_ANY}));
    ck_assert_int_eq(node_int(node_making(reproducer.model, "c"), "group", 0), 4);
    const char *type = output_type(reproducer.model);
    ck_assert_str_eq(type, "float32[1,4,16]");
}
END_TEST

START_TEST(refuses_sizes_that_no_longer_fit)
{
    Reproducer reproducer = {
        .model =
            sketch("input x float32[8,8]; const w float32[8,8] ~1; y = MatMul(x, w); output y")};
    ck_assert(!crop_is_sound(&reproducer, (Crop){.size = 8, .axis = 0}));
}
END_TEST

TEST_CASE(crop)
{
    tcase_add_loop_test(tcase, keeps_either_half, 0, 2);
    tcase_add_test(tcase, mends_groups_and_targets);
    tcase_add_test(tcase, refuses_sizes_that_no_longer_fit);
}

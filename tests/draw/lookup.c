#include "draw/lookup.h"
#include "tests/draw/pictures.h"

static const char source[] = "input x float32[4]\n"
                             "\"/head/act/Relu\": \"488\" = Relu(x)\n"
                             "twin: other = Neg(\"488\"); last: twin = Abs(other)\n"
                             "x_scale = Exp(twin); output x_scale";

static const struct {
    const char *typed, *found;
} names[] = {
    {"488", "tensor 488"},
    {"488_ReduceMax", "tensor 488"},
    {"488_ReduceMin_Reshape", "tensor 488"},
    {"Name:'488_ReduceMax'", "tensor 488"},
    {"x_QuantizeLinear", "tensor x"},
    {"x_DequantizeLinear_Output_2", "tensor x"},
    {"x_QuantizeLinear_token_17", "tensor x"},
    {"(x_DequantizeLinear/duplicated_token_3)", "tensor x"},
    {"x_scale", "tensor x_scale"},
    {"/head/act/Relu_quant", "node /head/act/Relu"},
    {"twin", "node twin"},
    {"twin_quant", "node twin"},
    {"twin_ReduceMax", "tensor twin"},
    {"head", "scope head"},
    {"/head/act/", "scope /head/act/"},
};

START_TEST(names_are_found)
{
    Referent referent;
    assert_ok(
        referent_find(&referent, &test_arena, sketch("%s", source), names[_i].typed, &test_error));
    const char *found = referent.node ? arena_printf(&test_arena, "node %s", referent.node->name)
                        : referent.value
                            ? arena_printf(&test_arena, "tensor %s", referent.value->name)
                            : arena_printf(&test_arena, "scope %s", referent.scope);
    ck_assert_str_eq(found, names[_i].found);
}
END_TEST

START_TEST(a_near_miss_gets_suggestions)
{
    Model *model = sketch("%s", source);
    Referent referent;
    assert_fails(referent_find(&referent, &test_arena, model, "/head/act/Rleu", &test_error),
                 "no node, tensor or scope is named '/head/act/Rleu'");
    assert_contains(test_error.hint, "did you mean '/head/act/Relu'");
    assert_fails(referent_find(&referent, &test_arena, model, "489_ReduceMax", &test_error), "489");
    assert_contains(test_error.hint, "'488'");
    assert_fails(referent_find(&referent, &test_arena, model, "", &test_error), "named ''");
    assert_fails(referent_find(&referent, &test_arena, model, "hea", &test_error), "named 'hea'");
}
END_TEST

TEST_CASE(lookup)
{
    tcase_add_loop_test(tcase, names_are_found, 0, COUNT_OF(names));
    tcase_add_test(tcase, a_near_miss_gets_suggestions);
}

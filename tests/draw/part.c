#include "tests/draw/pictures.h"

static Model *forked_chain(void)
{
    return sketch("input x float32[4]\n"
                  "a = Abs(x); b = Cos(a); c = Exp(b); d = Neg(c); e = Sin(d); f = Tanh(e)\n"
                  "side = Relu(b); output f; output side");
}

static const char *titles_for(PictureView view)
{
    Diagram diagram = picture_of(forked_chain(), view);
    return titles_of(&diagram);
}

START_TEST(depth_counts_edges)
{
    ck_assert_str_eq(titles_for((PictureView){.around = NAMED("d_node")}), "Neg (Exp) (Sin)");
    ck_assert_str_eq(titles_for((PictureView){.around = NAMED("d_node"), .depth = 1}),
                     "Exp Neg Sin (Cos) (Tanh)");
}
END_TEST

START_TEST(a_tensor_is_named_on_its_edge)
{
    Diagram diagram = picture_of(forked_chain(), (PictureView){.around = NAMED("c")});
    ck_assert_int_eq(card_named(&diagram, "c_node")->mark, MARK_FOCUS);
    ck_assert_str_eq(text_of(&arrow_between(&diagram, "c_node", "d_node")->lines),
                     "float32[4] | c");
}
END_TEST

START_TEST(ends_choose_what_flows_between)
{
    ck_assert_str_eq(titles_for((PictureView){.from = NAMED("b"), .to = NAMED("d")}),
                     "Cos Exp Neg (Abs) (Sin) (Relu)");
    ck_assert_str_eq(titles_for((PictureView){.from = NAMED("e"), .depth = DEPTH_UNSET}),
                     "Sin Tanh output (Neg)");
    ck_assert_str_eq(titles_for((PictureView){.to = NAMED("side"), .depth = 1}),
                     "Cos Relu (Abs) (Exp) output");
    Diagram diagram;
    PictureView apart = {.from = NAMED("side"), .to = NAMED("d")};
    assert_fails(try_picture(&diagram, &test_arena, forked_chain(), &apart, &test_error),
                 "nothing flows");
}
END_TEST

START_TEST(a_crowd_of_readers_is_counted)
{
    Model *model = sketch("input x float32[4]; hub: h = Abs(x)\n"
                          "a = Neg(h); b = Neg(h); c = Neg(h); d = Neg(h); e = Neg(h)\n"
                          "y = Sum(a, b, c, d, e); output y");
    Diagram diagram = picture_of(model, (PictureView){.around = NAMED("hub")});
    ck_assert_str_eq(titles_of(&diagram), "Abs input (Neg) (Neg)");
    ck_assert_str_eq(text_of(&card_named(&diagram, "hub")->lines), "3 more edges not shown");
}
END_TEST

TEST_CASE(part)
{
    tcase_add_test(tcase, depth_counts_edges);
    tcase_add_test(tcase, a_tensor_is_named_on_its_edge);
    tcase_add_test(tcase, ends_choose_what_flows_between);
    tcase_add_test(tcase, a_crowd_of_readers_is_counted);
}

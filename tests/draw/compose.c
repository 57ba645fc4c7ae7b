#include "draw/render.h"
#include "tests/draw/pictures.h"
#include "tests/support/faults.h"

static const char quantized[] = "input x float32[n,4,8,8]\n"
                                "const s float32[] 0.5; const z uint8[] 10\n"
                                "const w int8[2,4,1,1] 3; const ws float32[2] 0.01 0.02\n"
                                "const wz int8[2] 0\n"
                                "xq = QuantizeLinear(x, s, z); xd = DequantizeLinear(xq, s, z)\n"
                                "wd = DequantizeLinear(w, ws, wz) axis=0\n"
                                "conv: c = Conv(xd, wd)\n"
                                "cq = QuantizeLinear(c, s, z); cd = DequantizeLinear(cq, s, z)\n"
                                "exp: y = Exp(cd); output y";

START_TEST(weights_fold_into_their_readers)
{
    Diagram diagram = whole_picture_of(sketch("input x float32[n,4,8,8]\n"
                                              "const w float32[2,4,1,1] ~1\n"
                                              "shape = Constant() value=int64[2] 0 -1\n"
                                              "conv: c = Conv(x, w)\n"
                                              "flat: y = Reshape(c, shape); output y"));
    ck_assert_str_eq(titles_of(&diagram), "input Conv Reshape output");
    ck_assert_str_eq(text_of(&card_named(&diagram, "conv")->lines), "W float32[2,4,1,1]");
    ck_assert_str_eq(text_of(&card_named(&diagram, "flat")->lines),
                     "shape int64[2] = 0, -1 (Constant)");
    ck_assert_str_eq(text_of(&arrow_between(&diagram, "conv", "flat")->lines), "float32[n,2,8,8]");
}
END_TEST

START_TEST(pairs_fold_with_step_and_range)
{
    Diagram diagram = whole_picture_of(sketch("%s", quantized));
    ck_assert_str_eq(titles_of(&diagram), "input Conv Exp output");
    const Card *conv = card_named(&diagram, "conv");
    assert_contains(text_of(&conv->lines), "W int8[2,4,1,1], 2 steps, 0.01 to 0.02");
    assert_contains(text_of(&conv->lines), "to uint8, step 0.5, -5 to 122");
    ck_assert_int_eq(conv->kind, CARD_INTEGER);
    ck_assert_int_eq(card_named(&diagram, "exp")->kind, CARD_FLOAT);
    const Arrow *arrow = arrow_between(&diagram, "conv", "exp");
    ck_assert_int_eq(arrow->kind, ARROW_QUANTIZED);
    ck_assert_str_eq(text_of(&arrow->lines), "uint8[n,2,8,8]");
}
END_TEST

START_TEST(an_output_behind_a_pair_is_float)
{
    Diagram diagram = whole_picture_of(
        sketch("input x float32[4]; const s float32[] 0.5; const z uint8[] 10; neg: n = Neg(x);"
               "q = QuantizeLinear(n, s, z); y = DequantizeLinear(q, s, z); output y"));
    assert_contains(text_of(&card_named(&diagram, "neg")->lines), "to uint8");
    const Arrow *arrow = arrow_between(&diagram, "neg", "y");
    ck_assert_int_eq(arrow->kind, ARROW_PLAIN);
    ck_assert_str_eq(text_of(&arrow->lines), "float32[4]");
}
END_TEST

START_TEST(a_named_pair_unfolds)
{
    Diagram diagram =
        picture_of(sketch("%s", quantized), (PictureView){.around = NAMED("cq_node")});
    ck_assert_str_eq(titles_of(&diagram), "QuantizeLinear (Conv) (DequantizeLinear)");
}
END_TEST

START_TEST(odd_tensors_are_set_apart)
{
    Diagram diagram = whole_picture_of(sketch("input x float32[4]; input e float32[0]\n"
                                              "sum: s = ReduceSum(x) keepdims=0\n"
                                              "find: i = NonZero(x); size: n = Shape(i)\n"
                                              "join: j = Concat(x, e) axis=0\n"
                                              "output s; output n; output j"));
    ck_assert_int_eq(arrow_between(&diagram, "sum", "s")->kind, ARROW_SCALAR);
    ck_assert_int_eq(arrow_between(&diagram, "find", "size")->kind, ARROW_DATA_DEPENDENT);
    ck_assert_int_eq(arrow_between(&diagram, "e", "join")->kind, ARROW_EMPTY);
    ck_assert_int_eq(arrow_between(&diagram, "x", "join")->kind, ARROW_PLAIN);
    ck_assert_int_eq(card_named(&diagram, "size")->kind, CARD_INDEX);
}
END_TEST

START_TEST(subgraphs_are_clusters)
{
    Diagram diagram =
        whole_picture_of(sketch("input x float32[4]; input c bool[]\n"
                                "choice: y = If(c) then_branch={ up: t = Relu(x); output t }"
                                " else_branch={ down: e = Neg(x); output e }\n"
                                "output y"));
    ck_assert_str_eq(card_named(&diagram, "up")->cluster->title, "then_branch of If choice");
    ck_assert_str_eq(card_named(&diagram, "down")->cluster->title, "else_branch of If choice");
    ck_assert_ptr_null(card_named(&diagram, "choice")->cluster);
    arrow_between(&diagram, "x", "up");
    arrow_between(&diagram, "down", "choice");
}
END_TEST

START_TEST(findings_are_marked_and_told)
{
    Diagram diagram = whole_picture_of(sketch("input x float32[1,4]; const none float32[1,0]\n"
                                              "join: y = Concat(none, x) axis=1; output y"));
    ck_assert_int_eq(card_named(&diagram, "join")->mark, MARK_WARNING);
    assert_contains(text_of(&card_named(&diagram, "join")->lines), "warning: empty-concat-input");
    ck_assert_int_eq(arrow_between(&diagram, "none", "join")->kind, ARROW_EMPTY);
    assert_contains(text_of(&diagram.caption), "warning[empty-concat-input]");
}
END_TEST

START_TEST(broken_graphs_are_drawn)
{
    Diagram diagram =
        whole_picture_of(sketch("const s float32[] 1\n"
                                "a = QuantizeLinear(b, s); b = DequantizeLinear(a, s)\n"
                                "add: y = Add(b, ghost); output y"));
    ck_assert_str_eq(titles_of(&diagram), "QuantizeLinear DequantizeLinear Add undefined output");
    const size_t *levels = diagram_levels(&diagram);
    ck_assert_uint_gt(levels[card_named(&diagram, "y")->index],
                      levels[card_named(&diagram, "add")->index]);
}
END_TEST

static Status draw_around(Text *result, void *model, Error *error)
{
    Arena arena = {0};
    Diagram diagram;
    PictureView view = {.around = NAMED("'conv_quant'"), .depth = 1};
    Status status = try_picture(&diagram, &arena, model, &view, error);
    if (status == STATUS_OK)
        status = diagram_render(result, &diagram, PICTURE_DOT, error);
    arena_free(&arena);
    return status == STATUS_UNSUPPORTED ? STATUS_OK : status; /* a build without Graphviz */
}

START_TEST(composing_survives_allocation_faults)
{
    assert_survives_allocation_faults(draw_around, sketch("%s", quantized));
}
END_TEST

TEST_CASE(compose)
{
    tcase_add_test(tcase, weights_fold_into_their_readers);
    tcase_add_test(tcase, pairs_fold_with_step_and_range);
    tcase_add_test(tcase, an_output_behind_a_pair_is_float);
    tcase_add_test(tcase, a_named_pair_unfolds);
    tcase_add_test(tcase, odd_tensors_are_set_apart);
    tcase_add_test(tcase, subgraphs_are_clusters);
    tcase_add_test(tcase, findings_are_marked_and_told);
    tcase_add_test(tcase, broken_graphs_are_drawn);
    tcase_add_test(tcase, composing_survives_allocation_faults);
}

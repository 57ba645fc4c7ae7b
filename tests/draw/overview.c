#include "draw/render.h"
#include "tests/draw/pictures.h"
#include "tests/support/faults.h"

/* Residual blocks of three nodes, named in scopes or not. */
static Model *tower(int blocks, bool has_scopes)
{
    Text text = {0};
    text_append(&text, "input v0 float32[n,4]\n");
    for (int i = 0; i < blocks; i++) {
        const char *scope = arena_printf(&test_arena, has_scopes ? "/net/b.%d/" : "b%d_", i);
        text_printf(&text, "\"%sAbs\": a%d = Abs(v%d)\n", scope, i, i);
        text_printf(&text, "\"%sNeg\": n%d = Neg(a%d)\n", scope, i, i);
        text_printf(&text, "\"%sAdd\": v%d = Add(v%d, n%d)\n", scope, i + 1, i, i);
    }
    return sketch("%soutput v%d", text_finish(&text, &test_arena), blocks);
}

static size_t count_cards(const Diagram *diagram, CardKind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < diagram->cards.count; i++)
        count += diagram->cards.items[i]->kind == kind;
    return count;
}

START_TEST(a_tall_overview_goes_on_in_columns)
{
    Diagram diagram = whole_picture_of(tower(20, true));
    ck_assert_uint_eq(count_cards(&diagram, CARD_LINK), 6); /* between four columns */
    arrow_between(&diagram, "net/b.4", "to net/b.5");
    ck_assert_str_eq(text_of(&arrow_between(&diagram, "from net/b.4", "net/b.5")->lines),
                     "float32[n,4]");
}
END_TEST

START_TEST(scopes_become_blocks)
{
    Diagram diagram = whole_picture_of(tower(20, true));
    ck_assert_uint_eq(count_cards(&diagram, CARD_FLOAT), 20);
    ck_assert_str_eq(text_of(&card_named(&diagram, "net/b.7")->lines), "Abs, Neg, Add");
    ck_assert_str_eq(text_of(&arrow_between(&diagram, "net/b.7", "net/b.8")->lines),
                     "float32[n,4]");
}
END_TEST

START_TEST(a_constant_does_not_decide_the_kind_of_its_block)
{
    Text text = {0};
    for (int i = 0; i < 20; i++) {
        text_printf(&text, "\"/b.%d/Constant\": k%d = Constant() value=int64[1] 1\n", i, i);
        text_printf(&text, "output k%d\n", i); /* or it would be folded into its reader */
        text_printf(&text, "\"/b.%d/Add\": a%d = Add(v%d, k%d)\n", i, i, i, i);
        text_printf(&text, "\"/b.%d/Neg\": v%d = Neg(a%d)\n", i, i + 1, i);
    }
    Model *model = sketch("input v0 int64[4]\n%soutput v20", text_finish(&text, &test_arena));
    Diagram diagram = whole_picture_of(model);
    ck_assert_int_eq(card_named(&diagram, "b.7")->kind, CARD_INDEX);
}
END_TEST

START_TEST(a_block_opens_by_its_title)
{
    Diagram diagram = picture_of(tower(20, true),
                                 (PictureView){.around = NAMED("net/b.1"), .depth = DEPTH_UNSET});
    ck_assert_str_eq(titles_of(&diagram), "Abs Neg Add (Add) (Abs) (Add)");
}
END_TEST

START_TEST(without_scopes_cuts_spare_the_residuals)
{
    Diagram diagram = whole_picture_of(tower(500, false));
    size_t blocks = count_cards(&diagram, CARD_FLOAT);
    ck_assert(blocks > 10 && blocks < MOST_CARDS_IN_DETAIL);
    for (size_t i = 1; i <= blocks; i++) {
        assert_contains(diagram.cards.items[i]->name, "_Abs to ");
        assert_contains(diagram.cards.items[i]->name, "_Add");
    }
}
END_TEST

START_TEST(too_large_a_picture_gets_advice)
{
    Diagram diagram = picture_of(tower(500, false), (PictureView){.every_node = true});
    ck_assert_uint_eq(diagram.cards.count, 1502);
    Text picture = {0};
    assert_fails(diagram_render(&picture, &diagram, PICTURE_SVG, &test_error), "too many");
    assert_contains(test_error.hint, "--around");
}
END_TEST

START_TEST(so_does_a_small_but_tangled_one)
{
    Text text = {0};
    for (int i = 0; i < 400; i++)
        text_printf(&text, "v%d = Add(v0, v%d)\n", i + 1, i);
    Model *model = sketch("input v0 float32[4]\n%soutput v400", text_finish(&text, &test_arena));
    Diagram diagram = picture_of(model, (PictureView){.every_node = true});
    assert_fails(diagram_render(&text, &diagram, PICTURE_SVG, &test_error), "too many");
}
END_TEST

static Status draw_overview(Text *result, void *model, Error *error)
{
    Arena arena = {0};
    Diagram diagram;
    Status status = try_picture(&diagram, &arena, model, &(PictureView){0}, error);
    if (status == STATUS_OK)
        text_printf(result, "%zu %zu", diagram.cards.count, diagram.arrows.count);
    arena_free(&arena);
    return status;
}

START_TEST(collapsing_survives_allocation_faults)
{
    assert_survives_allocation_faults(draw_overview, tower(13, _i));
}
END_TEST

TEST_CASE(overview)
{
    tcase_add_test(tcase, scopes_become_blocks);
    tcase_add_test(tcase, a_tall_overview_goes_on_in_columns);
    tcase_add_test(tcase, a_constant_does_not_decide_the_kind_of_its_block);
    tcase_add_test(tcase, a_block_opens_by_its_title);
    tcase_add_test(tcase, without_scopes_cuts_spare_the_residuals);
    tcase_add_test(tcase, too_large_a_picture_gets_advice);
    tcase_add_test(tcase, so_does_a_small_but_tangled_one);
    tcase_add_loop_test(tcase, collapsing_survives_allocation_faults, 0, 2);
}

#include "tests/draw/pictures.h"
#include "tests/support/faults.h"

static const char broken[] = "input x float32[1,4]; const spare float32[] 1\n"
                             "k = Constant() value=float32[] 2\n"
                             "a = Abs(x); b = Cos(a); copy: c = Identity(b)\n"
                             "gain: y = Mul(c, k); output y";
static const char repaired[] = "input x float32[1,4]; const k float32[] 2\n"
                               "a = Abs(x); b = Cos(a)\n"
                               "gain: m = Mul(b, k); guard: y = Relu(m); output y";

static Status try_difference(Diagram *diagram, Arena *arena, Model *const models[2], Error *error)
{
    Facts *before = NULL;
    Facts *after = NULL;
    Status status = facts_infer(&before, models[0], error);
    if (status == STATUS_OK)
        status = facts_infer(&after, models[1], error);
    if (status == STATUS_OK)
        status = draw_difference(diagram, arena, (Version){models[0], before},
                                 (Version){models[1], after}, &(PictureView){.depth = DEPTH_UNSET},
                                 error);
    facts_free(before);
    facts_free(after);
    return status;
}

static Diagram difference_of(const char *before, const char *after)
{
    Diagram diagram;
    Model *models[] = {sketch("%s", before), sketch("%s", after)};
    assert_ok(try_difference(&diagram, &test_arena, models, &test_error));
    return diagram;
}

START_TEST(a_repair_is_marked)
{
    Diagram diagram = difference_of(broken, repaired);
    ck_assert_str_eq(titles_of(&diagram), "initializer Cos Identity Mul output Relu (Abs)");
    ck_assert_int_eq(card_named(&diagram, "spare")->mark, MARK_REMOVED);
    ck_assert_int_eq(card_named(&diagram, "copy")->mark, MARK_REMOVED);
    ck_assert_int_eq(card_named(&diagram, "guard")->mark, MARK_ADDED);
    ck_assert_int_eq(card_named(&diagram, "b_node")->mark, MARK_NONE);
    ck_assert_str_eq(text_of(&card_named(&diagram, "gain")->lines),
                     "-B float32[] = 2 (Constant) | +B float32[] = 2");
    ck_assert_int_eq(arrow_between(&diagram, "copy", "gain")->mark, MARK_REMOVED);
    ck_assert_int_eq(arrow_between(&diagram, "b_node", "gain")->mark, MARK_ADDED);
    assert_contains(text_of(&diagram.caption), "2 removed, 1 added and 1 changed");
}
END_TEST

START_TEST(equal_graphs_say_so)
{
    Diagram diagram = difference_of(broken, broken);
    ck_assert_uint_eq(diagram.cards.count, 0);
    assert_contains(text_of(&diagram.caption), "the same nodes and edges");
}
END_TEST

START_TEST(a_changed_type_is_a_difference)
{
    Diagram diagram = difference_of("input x float32[n]; y = Abs(x); output y",
                                    "input x float32[2]; y = Abs(x); output y");
    ck_assert_str_eq(text_of(&arrow_between(&diagram, "x", "y_node")->lines),
                     "-float32[n] | +float32[2]");
}
END_TEST

#define BRANCHES(nodes)                                                                            \
    "input x float32[2]; input c bool[]; y = If(c) then_branch={ " nodes                           \
    "; output t } else_branch={ e = Abs(x); output e }; output y"

START_TEST(a_removed_node_stays_in_its_subgraph)
{
    Diagram diagram =
        difference_of(BRANCHES("i = Identity(x); t = Neg(i)"), BRANCHES("t = Neg(x)"));
    ck_assert_ptr_nonnull(card_named(&diagram, "i_node")->cluster);
    ck_assert_ptr_eq(card_named(&diagram, "i_node")->cluster,
                     card_named(&diagram, "t_node")->cluster);
}
END_TEST

static Status draw_repair(Text *result, void *models, Error *error)
{
    Arena arena = {0};
    Diagram diagram;
    Status status = try_difference(&diagram, &arena, models, error);
    if (status == STATUS_OK)
        text_printf(result, "%zu %zu", diagram.cards.count, diagram.arrows.count);
    arena_free(&arena);
    return status;
}

START_TEST(merging_survives_allocation_faults)
{
    Model *models[] = {sketch("%s", broken), sketch("%s", repaired)};
    assert_survives_allocation_faults(draw_repair, models);
}
END_TEST

TEST_CASE(difference)
{
    tcase_add_test(tcase, a_repair_is_marked);
    tcase_add_test(tcase, equal_graphs_say_so);
    tcase_add_test(tcase, a_changed_type_is_a_difference);
    tcase_add_test(tcase, a_removed_node_stays_in_its_subgraph);
    tcase_add_test(tcase, merging_survives_allocation_faults);
}

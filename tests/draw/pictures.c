#include "tests/draw/pictures.h"

Status try_picture(Diagram *diagram, Arena *arena, const Model *model, const PictureView *view,
                   Error *error)
{
    Facts *facts = NULL;
    LintResult lint = {0};
    Status status = facts_infer(&facts, model, error);
    if (status == STATUS_OK)
        status = lint_model(&lint, model, facts, NULL, error);
    if (status == STATUS_OK)
        status = draw_model(diagram, arena, &lint, facts, view, error);
    lint_result_free(&lint);
    facts_free(facts);
    return status;
}

Diagram picture_of(const Model *model, PictureView view)
{
    Diagram diagram;
    assert_ok(try_picture(&diagram, &test_arena, model, &view, &test_error));
    return diagram;
}

Diagram whole_picture_of(const Model *model)
{
    return picture_of(model, (PictureView){.depth = DEPTH_UNSET});
}

const char *titles_of(const Diagram *diagram)
{
    Text text = {0};
    for (size_t i = 0; i < diagram->cards.count; i++) {
        const Card *card = diagram->cards.items[i];
        text_printf(&text, card->kind == CARD_ELSEWHERE ? "%s(%s)" : "%s%s", i > 0 ? " " : "",
                    card->title);
    }
    return text_finish(&text, &test_arena);
}

static bool is_named(const Card *card, const char *name)
{
    return same_string(card->name ? card->name : card->title, name);
}

const Card *card_named(const Diagram *diagram, const char *name)
{
    for (size_t i = 0; i < diagram->cards.count; i++)
        if (is_named(diagram->cards.items[i], name))
            return diagram->cards.items[i];
    test_abort(name, __FILE__, __LINE__);
}

const Arrow *arrow_between(const Diagram *diagram, const char *from, const char *to)
{
    for (size_t i = 0; i < diagram->arrows.count; i++) {
        const Arrow *arrow = &diagram->arrows.items[i];
        if (is_named(arrow->from, from) && is_named(arrow->to, to))
            return arrow;
    }
    test_abort(from, __FILE__, __LINE__);
}

const char *text_of(const LineList *lines)
{
    static const char *const signs[MARK_COUNT] = {[MARK_REMOVED] = "-", [MARK_ADDED] = "+"};
    Text text = {0};
    for (size_t i = 0; i < lines->count; i++) {
        const char *sign = signs[lines->items[i].mark];
        text_printf(&text, "%s%s%s", i > 0 ? " | " : "", sign ? sign : "", lines->items[i].text);
    }
    return text_finish(&text, &test_arena);
}

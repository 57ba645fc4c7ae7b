#include "draw/annotate.h"
#include "draw/crop.h"
#include "draw/draw.h"

enum { MOST_FINDINGS = 3 };

typedef struct {
    const Finding *items[MOST_FINDINGS];
    size_t count;
} Findings;

static Status draw_paths(Diagram *diagram, Arena *arena, const Model *model, const Facts *facts,
                         const Findings *findings, size_t depth, Error *error)
{
    Folding folding;
    TRY(folding_open(&folding, arena, model, error));
    for (size_t i = 0; i < findings->count; i++)
        pin_finding(&folding, findings->items[i]);
    folding_decide(&folding, model);

    Composition whole;
    TRY(compose(&whole, arena, model, facts, &folding, error));
    for (size_t i = 0; i < findings->count; i++) {
        mark_finding(&whole, findings->items[i], true);
        mark_causes(&whole, findings->items[i]);
    }
    bool *chosen = ARENA_ARRAY(arena, bool, whole.diagram.cards.count);
    TRY(arena_status(arena, error));
    for (size_t i = 0; i < whole.diagram.cards.count; i++)
        chosen[i] = whole.diagram.cards.items[i]->mark != MARK_NONE;
    cards_spread(chosen, &whole.diagram, BOTH_WAYS, depth);
    return diagram_crop(diagram, &whole.diagram, chosen, error);
}

Status draw_finding(Diagram *diagram, Arena *arena, const Model *model, const Facts *facts,
                    const Finding *finding, Error *error)
{
    return draw_paths(diagram, arena, model, facts, &(Findings){{finding}, 1}, 0, error);
}

static Status refuse(Arena *arena, const LintResult *lint, const Rule *rule, Error *error)
{
    Text rules = {0};
    for (size_t i = 0; i < lint->findings.count; i++) {
        const Rule *found = lint->findings.items[i]->rule;
        if (i == 0 || found != lint->findings.items[i - 1]->rule)
            text_printf(&rules, "%s%s", i > 0 ? ", " : "", found->name);
    }
    const char *list = text_finish(&rules, arena);
    TRY(arena_status(arena, error));
    error_set(error, STATUS_INVALID, "%s has no finding of %s", lint->model->path, rule->name);
    if (*list)
        error_hint(error, "it has findings of %s", list);
    return STATUS_INVALID;
}

Status draw_rule(Diagram *diagram, Arena *arena, const LintResult *lint, const Facts *facts,
                 const Rule *rule, size_t depth, Error *error)
{
    Findings findings = {0};
    size_t total = 0;
    for (size_t i = 0; i < lint->findings.count; i++) {
        if (lint->findings.items[i]->rule == rule && ++total <= MOST_FINDINGS)
            findings.items[findings.count++] = lint->findings.items[i];
    }
    if (findings.count == 0)
        return refuse(arena, lint, rule, error);
    TRY(draw_paths(diagram, arena, lint->model, facts, &findings, depth == DEPTH_UNSET ? 0 : depth,
                   error));
    diagram->title = model_title(arena, lint->model);
    caption_add_finding(diagram, findings.items[0], total - 1, TELL_ALL);
    if (total > findings.count)
        caption_add(diagram, MARK_NONE, "The first %zu are drawn; --around NAME shows any other.",
                    findings.count);
    return arena_status(arena, error);
}

#include "base/path.h"
#include "draw/annotate.h"
#include "draw/blocks.h"
#include "draw/part.h"

enum { MOST_RULES_TOLD = 5, MOST_RULES_EXPLAINED = 3, MOST_PATHS = 16, MOST_REPEATS = 6 };

const char *model_title(Arena *arena, const Model *model)
{
    const char *name = path_base(model->path);
    return diagram_name(arena, *name ? name : "model");
}

/* One entry for each rule. With `is_shown`, only for the findings that it holds true of. */
static void tell_findings(Diagram *diagram, const LintResult *lint, const bool *is_shown)
{
    size_t rules = 0;
    for (size_t start = 0, end = 0; start < lint->findings.count; start = end) {
        const Rule *rule = lint->findings.items[start]->rule;
        const Finding *first = NULL;
        size_t count = 0;
        for (; end < lint->findings.count && lint->findings.items[end]->rule == rule; end++) {
            if (is_shown && !is_shown[end])
                continue;
            first = first ? first : lint->findings.items[end];
            count++;
        }
        if (!first || ++rules > MOST_RULES_TOLD)
            continue;
        bool is_explained = rules <= MOST_RULES_EXPLAINED && first->severity > SEVERITY_NOTE;
        caption_add_finding(diagram, first, count - 1, is_explained ? TELL_HARM : TELL_WHAT);
    }
    if (rules > MOST_RULES_TOLD)
        caption_add(diagram, MARK_NONE, "onnx-lint lists the findings of %zu more rule%s.",
                    rules - MOST_RULES_TOLD, plural(rules - MOST_RULES_TOLD));
}

static Status draw_overview(Diagram *diagram, const Composition *whole, const LintResult *lint,
                            Error *error)
{
    Partition partition;
    TRY(partition_cards(&partition, &whole->diagram, whole, lint->model, error));
    TRY(diagram_collapse(diagram, &whole->diagram, &partition, error));
    tell_findings(diagram, lint, NULL);
    caption_add(diagram, MARK_NONE, "An overview of %zu nodes. Look closer with --around NAME%s.",
                lint->model->nodes.count, lint->findings.count > 0 ? " or --finding RULE" : "");
    return arena_status(diagram->arena, error);
}

/*
 * For each finding, whether it stands out. Notes do not, and nor does a rule that fires all over
 * the model, unless it is the gravest: it would hide the others. NULL if the arena fails.
 */
static bool *choose_prominent(Arena *arena, const LintResult *lint)
{
    Finding *const *findings = lint->findings.items;
    bool *prominent = ARENA_ARRAY(arena, bool, lint->findings.count);
    for (size_t start = 0, end = 0; prominent && start < lint->findings.count; start = end) {
        while (end < lint->findings.count && findings[end]->rule == findings[start]->rule)
            end++;
        for (size_t i = start; i < end && (start == 0 || end - start <= MOST_REPEATS); i++)
            prominent[i] = findings[i]->severity > SEVERITY_NOTE;
    }
    return prominent;
}

/* `places` has each finding's card, or NULL. */
static Status draw_part(Diagram *diagram, Composition *whole, const ShownPart *part,
                        const LintResult *lint, Card *const *places, Error *error)
{
    bool *is_shown = ARENA_ARRAY(whole->diagram.arena, bool, lint->findings.count);
    bool *chosen;
    TRY(part_choose(&chosen, &whole->diagram, whole, part, error));
    TRY(part_crop(diagram, &whole->diagram, chosen, part, error));
    for (size_t i = 0; i < lint->findings.count; i++)
        is_shown[i] = places[i] && chosen[places[i]->index];
    tell_findings(diagram, lint, is_shown);
    return arena_status(diagram->arena, error);
}

Status draw_model(Diagram *diagram, Arena *arena, const LintResult *lint, const Facts *facts,
                  const PictureView *view, Error *error)
{
    const Model *model = lint->model;
    Folding folding;
    ShownPart part;
    const bool *prominent = choose_prominent(arena, lint);
    TRY(folding_open(&folding, arena, model, error));
    TRY(part_find(&part, &folding, arena, model, view, error));
    for (size_t i = 0; i < lint->findings.count; i++)
        if (prominent[i])
            pin_finding(&folding, lint->findings.items[i]);
    folding_decide(&folding, model);

    Composition whole;
    Card **places = ARENA_ARRAY(arena, Card *, lint->findings.count);
    TRY(compose(&whole, arena, model, facts, &folding, error));
    whole.diagram.title = model_title(arena, model);
    for (size_t i = 0; i < lint->findings.count; i++)
        places[i] = mark_finding(&whole, lint->findings.items[i], prominent[i]);

    if (!part_is_named(&part) && diagram_is_large(&whole.diagram) && !view->every_node)
        return draw_overview(diagram, &whole, lint, error);
    for (size_t i = 0; i < MIN(lint->findings.count, MOST_PATHS); i++)
        if (prominent[i])
            mark_causes(&whole, lint->findings.items[i]);
    if (part_is_named(&part))
        return draw_part(diagram, &whole, &part, lint, places, error);
    *diagram = whole.diagram;
    tell_findings(diagram, lint, NULL);
    return arena_status(arena, error);
}

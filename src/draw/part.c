#include "draw/part.h"

#include "draw/crop.h"
#include "ir/query.h"

enum { USUAL_DEPTH = 2 };

static Status find_all(ReferentList *referents, Folding *folding, Arena *arena, const Model *model,
                       const StringList *names, Error *error)
{
    for (size_t i = 0; i < names->count; i++) {
        Referent referent;
        TRY(referent_find(&referent, arena, model, names->items[i], error));
        folding_pin(folding, referent.node, referent.value);
        VECTOR_PUSH(arena, referents, referent);
    }
    return arena_status(arena, error);
}

Status part_find(ShownPart *part, Folding *folding, Arena *arena, const Model *model,
                 const PictureView *view, Error *error)
{
    *part = (ShownPart){.model = model, .view = view};
    TRY(find_all(&part->around, folding, arena, model, &view->around, error));
    TRY(find_all(&part->from, folding, arena, model, &view->from, error));
    return find_all(&part->to, folding, arena, model, &view->to, error);
}

typedef struct {
    Diagram *diagram;
    const Composition *whole;
    const Model *model;
} Chooser;

static void choose_scope(bool *chosen, const Chooser *chooser, const char *scope)
{
    FOR_EACH_NODE_DEEP(node, chooser->model->graph) {
        const Card *card = chooser->whole->node_cards[node->id];
        if (card && node_is_in_scope(node, scope))
            chosen[card->index] = true;
    }
}

static void name_tensor(Diagram *diagram, const Value *value)
{
    for (size_t i = 0; i < diagram->arrows.count; i++) {
        Arrow *arrow = &diagram->arrows.items[i];
        if (arrow->value != value && arrow->rounded != value)
            continue;
        arrow->mark = MAX(arrow->mark, MARK_FOCUS);
        lines_add(&arrow->lines, diagram->arena, MARK_FOCUS, "%s",
                  diagram_name(diagram->arena, value->name));
    }
}

/* A tensor is chosen as the card that makes it. */
static void choose_referent(bool *chosen, const Chooser *chooser, Referent referent)
{
    if (referent.scope) {
        choose_scope(chosen, chooser, referent.scope);
        return;
    }
    const Card *found = referent.node ? composition_node_card(chooser->whole, referent.node)
                                      : composition_value_card(chooser->whole, referent.value);
    if (!found)
        return;
    Card *card = chooser->diagram->cards.items[found->index];
    card->mark = MAX(card->mark, MARK_FOCUS);
    chosen[card->index] = true;
    if (referent.value)
        name_tensor(chooser->diagram, referent.value);
}

/* The referents and the cards within `depth` of them. NULL if the arena fails. */
static bool *choose(const Chooser *chooser, const ReferentList *referents, Direction direction,
                    size_t depth)
{
    bool *chosen = ARENA_ARRAY(chooser->diagram->arena, bool, chooser->diagram->cards.count);
    if (!chosen)
        return NULL;
    for (size_t i = 0; i < referents->count; i++)
        choose_referent(chosen, chooser, referents->items[i]);
    cards_spread(chosen, chooser->diagram, direction, depth);
    return chosen;
}

static size_t depth_around(const ShownPart *part)
{
    if (part->view->depth != DEPTH_UNSET)
        return part->view->depth;
    for (size_t i = 0; i < part->around.count; i++)
        if (part->around.items[i].scope)
            return 0;
    return USUAL_DEPTH;
}

static void append_referents(Text *title, Arena *arena, const char *word, const ReferentList *list)
{
    if (list->count == 0)
        return;
    Referent first = list->items[0];
    const char *name = first.scope;
    if (!name)
        name = first.node ? node_label(first.node) : first.value->name;
    text_printf(title, " %s %s", word, diagram_name(arena, name));
    if (list->count > 1)
        text_printf(title, " and %zu more", list->count - 1);
}

Status part_choose(bool **cards, Diagram *diagram, const Composition *whole, const ShownPart *part,
                   Error *error)
{
    Chooser chooser = {diagram, whole, part->model};
    size_t reach = part->from.count > 0 && part->to.count > 0 ? SIZE_MAX : part->view->depth;
    bool *chosen = choose(&chooser, &part->around, BOTH_WAYS, depth_around(part));
    const bool *after = choose(&chooser, &part->from, DOWNSTREAM, reach);
    const bool *before = choose(&chooser, &part->to, UPSTREAM, reach);
    if (!chosen || !after || !before || diagram->arena->failed)
        return fail_memory(error);

    bool has_ends = part->from.count > 0 || part->to.count > 0;
    size_t between = 0;
    for (size_t i = 0; has_ends && i < diagram->cards.count; i++) {
        if ((after[i] || part->from.count == 0) && (before[i] || part->to.count == 0)) {
            chosen[i] = true;
            between++;
        }
    }
    if (has_ends && between == 0)
        return fail(error, STATUS_INVALID, "%s: nothing flows from --from to --to",
                    part->model->path);

    *cards = chosen;
    return STATUS_OK;
}

Status part_crop(Diagram *cropped, const Diagram *diagram, const bool *chosen,
                 const ShownPart *part, Error *error)
{
    Arena *arena = diagram->arena;
    TRY(diagram_crop(cropped, diagram, chosen, error));
    Text title = {0};
    text_printf(&title, "%s,", diagram->title);
    append_referents(&title, arena, "around", &part->around);
    append_referents(&title, arena, "from", &part->from);
    append_referents(&title, arena, "to", &part->to);
    cropped->title = text_finish(&title, arena);
    return arena_status(arena, error);
}

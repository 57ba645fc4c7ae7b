#include <inttypes.h>

#include "draw/annotate.h"
#include "draw/blocks.h"
#include "draw/crop.h"
#include "draw/merge.h"
#include "draw/part.h"

static Status compose_version(Composition *composition, Arena *arena, Version version,
                              Folding *folding, Error *error)
{
    folding_decide(folding, version.model);
    return compose(composition, arena, version.model, version.facts, folding, error);
}

/* The cards that differ, and the ends of the arrows that do. NULL if the arena fails. */
static bool *choose_changes(const Diagram *merged)
{
    bool *chosen = ARENA_ARRAY(merged->arena, bool, merged->cards.count);
    for (size_t i = 0; chosen && i < merged->cards.count; i++)
        chosen[i] = merged->cards.items[i]->mark != MARK_NONE;
    for (size_t i = 0; chosen && i < merged->arrows.count; i++) {
        const Arrow *arrow = &merged->arrows.items[i];
        if (arrow->mark != MARK_NONE)
            chosen[arrow->from->index] = chosen[arrow->to->index] = true;
    }
    return chosen;
}

static Status draw_changes(Diagram *diagram, const Diagram *merged, const Composition *before,
                           const ShownPart *part, Error *error)
{
    bool *chosen = choose_changes(merged);
    if (!chosen)
        return fail_memory(error);
    if (part->view->depth != DEPTH_UNSET)
        cards_spread(chosen, merged, BOTH_WAYS, part->view->depth);
    TRY(diagram_crop(diagram, merged, chosen, error));
    if (!diagram_is_large(diagram) || part->view->every_node)
        return STATUS_OK;
    Partition partition;
    TRY(partition_cards(&partition, merged, before, part->model, error));
    TRY(diagram_collapse(diagram, merged, &partition, error));
    caption_add(diagram, MARK_NONE, "An overview. Look closer with --around NAME or --all.");
    return STATUS_OK;
}

static void tell_totals(Diagram *diagram, const Diagram *merged, Version before, Version after)
{
    size_t marks[MARK_COUNT] = {0};
    for (size_t i = 0; i < merged->cards.count; i++)
        marks[merged->cards.items[i]->mark]++;
    if (diagram->cards.count == 0)
        caption_add(diagram, MARK_NONE, "The graphs have the same nodes and edges.");
    else
        caption_add(diagram, MARK_NONE, "In all, %zu removed, %zu added and %zu changed.",
                    marks[MARK_REMOVED], marks[MARK_ADDED], marks[MARK_CHANGED]);
    int64_t old_opset = model_opset(before.model, "");
    int64_t new_opset = model_opset(after.model, "");
    if (old_opset != new_opset)
        caption_add(diagram, MARK_NONE, "The opset went from %" PRId64 " to %" PRId64 ".",
                    old_opset, new_opset);
}

Status draw_difference(Diagram *diagram, Arena *arena, Version before, Version after,
                       const PictureView *view, Error *error)
{
    /* Names pin nothing here: a card that only one side unfolded would look like a change. */
    Folding ignored, old_folding, new_folding;
    ShownPart part;
    TRY(folding_open(&ignored, arena, before.model, error));
    TRY(folding_open(&old_folding, arena, before.model, error));
    TRY(folding_open(&new_folding, arena, after.model, error));
    TRY(part_find(&part, &ignored, arena, before.model, view, error));

    Composition old, new;
    Diagram merged;
    TRY(compose_version(&old, arena, before, &old_folding, error));
    TRY(compose_version(&new, arena, after, &new_folding, error));
    TRY(diagram_merge(&merged, &old.diagram, &new.diagram, error));
    merged.title = arena_printf(arena, "From %s to %s", model_title(arena, before.model),
                                model_title(arena, after.model));
    if (part_is_named(&part)) {
        bool *chosen;
        TRY(part_choose(&chosen, &merged, &old, &part, error));
        TRY(part_crop(diagram, &merged, chosen, &part, error));
    } else {
        TRY(draw_changes(diagram, &merged, &old, &part, error));
    }
    tell_totals(diagram, &merged, before, after);
    return arena_status(arena, error);
}

#include "draw/crop.h"

enum { MOST_STAND_INS = 3 };

void cards_spread(bool *chosen, const Diagram *diagram, Direction direction, size_t depth)
{
    size_t *queue = ARENA_ARRAY(diagram->arena, size_t, diagram->cards.count);
    const IndexList *neighbours = diagram_neighbours(diagram, direction);
    if (!queue || !neighbours)
        return;
    size_t queued = 0;
    for (size_t i = 0; i < diagram->cards.count; i++)
        if (chosen[i])
            queue[queued++] = i;
    for (size_t done = 0; depth > 0 && done < queued; depth--) {
        for (size_t ring_end = queued; done < ring_end; done++) {
            const IndexList *near = &neighbours[queue[done]];
            for (size_t i = 0; i < near->count; i++) {
                if (!chosen[near->items[i]])
                    queue[queued++] = near->items[i];
                chosen[near->items[i]] = true;
            }
        }
    }
}

/* What became of a card of the whole. */
typedef struct {
    Card *copy;
    size_t cut_arrows;
} Fate;

static Card *stand_in(Diagram *part, Fate *fate, const Card *original)
{
    if (fate->copy)
        return fate->copy;
    Card card = *original;
    if (card.kind != CARD_PORT) {
        card.kind = CARD_ELSEWHERE;
        card.mark = MARK_NONE;
        card.lines = (LineList){0};
    }
    fate->copy = diagram_add_card(part, &card);
    return fate->copy;
}

Status diagram_crop(Diagram *part, const Diagram *whole, const bool *chosen, Error *error)
{
    Arena *arena = whole->arena;
    *part = (Diagram){
        .arena = arena,
        .title = whole->title,
        .cluster_count = whole->cluster_count,
    };
    Fate *fates = ARENA_ARRAY(arena, Fate, whole->cards.count);
    TRY(arena_status(arena, error));
    for (size_t i = 0; i < whole->cards.count; i++)
        if (chosen[i])
            fates[i].copy = diagram_add_card(part, whole->cards.items[i]);

    for (size_t i = 0; i < whole->arrows.count; i++) {
        const Arrow *arrow = &whole->arrows.items[i];
        size_t from = arrow->from->index;
        size_t to = arrow->to->index;
        if (!chosen[from] && !chosen[to])
            continue;
        Fate *inside = &fates[chosen[from] ? from : to];
        if (chosen[from] != chosen[to] && ++inside->cut_arrows > MOST_STAND_INS)
            continue;
        Card *tail = stand_in(part, &fates[from], arrow->from);
        Card *head = stand_in(part, &fates[to], arrow->to);
        diagram_copy_arrow(part, arrow, tail, head);
    }

    for (size_t i = 0; i < whole->cards.count; i++) {
        if (fates[i].cut_arrows <= MOST_STAND_INS)
            continue;
        size_t hidden = fates[i].cut_arrows - MOST_STAND_INS;
        lines_add(&fates[i].copy->lines, arena, MARK_NONE, "%zu more edge%s not shown", hidden,
                  plural(hidden));
    }
    return arena_status(arena, error);
}

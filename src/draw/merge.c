#include "draw/merge.h"

#include "ir/query.h"

typedef struct {
    Diagram *merged;
    const Diagram *before, *after;
    const Card **twins; /* for each card before, its card after, or NULL */
    bool *is_paired;    /* for each card after */
    Card **of_after;    /* for each card after, its merged card */
} Merger;

/* NULL when the card cannot be told by it. */
typedef const char *Identifier(const Card *card);

static const char *by_value(const Card *card)
{
    const Value *value = card->node ? node_output(card->node, 0) : card->value;
    return value ? value->name : NULL;
}

static const char *by_node_name(const Card *card)
{
    return card->node && card->node->name[0] ? card->node->name : NULL;
}

static const char *key_of(Arena *arena, const Card *card, Identifier *identify)
{
    const char *name = identify(card);
    return name ? arena_printf(arena, "%s\n%s", card->title, name) : NULL;
}

static void pair_cards(Merger *merger, Identifier *identify)
{
    Arena *arena = merger->merged->arena;
    Table unpaired = {0};
    for (size_t i = 0; i < merger->after->cards.count; i++) {
        const Card *card = merger->after->cards.items[i];
        const char *key = merger->is_paired[i] ? NULL : key_of(arena, card, identify);
        if (key)
            table_put(&unpaired, arena, key, card);
    }
    for (size_t i = 0; i < merger->before->cards.count; i++) {
        const char *key =
            merger->twins[i] ? NULL : key_of(arena, merger->before->cards.items[i], identify);
        const Card *twin = key ? table_get(&unpaired, key) : NULL;
        if (twin && !merger->is_paired[twin->index]) {
            merger->twins[i] = twin;
            merger->is_paired[twin->index] = true;
        }
    }
}

/* Returns whether they differ. */
static bool merge_lines(LineList *lines, Arena *arena, const LineList *before,
                        const LineList *after)
{
    bool differ = false;
    *lines = (LineList){0};
    for (size_t i = 0; i < before->count; i++) {
        bool stays = lines_contain(after, before->items[i].text);
        lines_add(lines, arena, stays ? MARK_NONE : MARK_REMOVED, "%s", before->items[i].text);
        differ |= !stays;
    }
    for (size_t i = 0; i < after->count; i++) {
        if (!lines_contain(before, after->items[i].text)) {
            lines_add(lines, arena, MARK_ADDED, "%s", after->items[i].text);
            differ = true;
        }
    }
    return differ;
}

static Table clusters_by_title(Arena *arena, const Diagram *diagram)
{
    Table clusters = {0};
    for (size_t i = 0; i < diagram->cards.count; i++) {
        const Cluster *cluster = diagram->cards.items[i]->cluster;
        if (cluster)
            table_put(&clusters, arena, cluster->title, cluster);
    }
    return clusters;
}

/* Cards are framed as they are afterwards. A removed card keeps its frame if that remains. */
static void merge_cards(Merger *merger)
{
    Diagram *merged = merger->merged;
    Table clusters = clusters_by_title(merged->arena, merger->after);
    for (size_t i = 0; i < merger->before->cards.count; i++) {
        const Card *old = merger->before->cards.items[i];
        const Card *twin = merger->twins[i];
        Card *card = diagram_add_card(merged, twin ? twin : old);
        if (!twin) {
            card->mark = MARK_REMOVED;
            card->cluster = old->cluster ? table_get(&clusters, old->cluster->title) : NULL;
            continue;
        }
        merger->of_after[twin->index] = card;
        if (merge_lines(&card->lines, merged->arena, &old->lines, &twin->lines))
            card->mark = MARK_CHANGED;
        if (!old->cluster != !twin->cluster) {
            card->mark = MARK_CHANGED;
            lines_add(&card->lines, merged->arena, MARK_CHANGED, "moved %s a subgraph",
                      twin->cluster ? "into" : "out of");
        }
    }
    for (size_t i = 0; i < merger->after->cards.count; i++) {
        if (merger->is_paired[i])
            continue;
        merger->of_after[i] = diagram_add_card(merged, merger->after->cards.items[i]);
        merger->of_after[i]->mark = MARK_ADDED;
    }
}

/* The arrows between two cards are paired in order. */
typedef struct {
    size_t ends[2];
    IndexList arrows;
    size_t paired;
} Route;

static Route *route_between(Table *routes, Arena *arena, const Card *from, const Card *to)
{
    size_t ends[] = {from->index, to->index};
    Route *route = table_get_bytes(routes, ends, sizeof ends);
    if (route)
        return route;
    route = ARENA_NEW(arena, Route);
    if (route) {
        memcpy(route->ends, ends, sizeof ends);
        table_put_bytes(routes, arena, route->ends, sizeof ends, route);
    }
    return route;
}

static void merge_arrows(Merger *merger)
{
    Diagram *merged = merger->merged;
    Arena *arena = merged->arena;
    Table routes = {0};
    for (size_t i = 0; i < merger->after->arrows.count; i++) {
        Arrow arrow = merger->after->arrows.items[i];
        arrow.mark = MARK_ADDED;
        Card *from = merger->of_after[arrow.from->index];
        Card *to = merger->of_after[arrow.to->index];
        diagram_copy_arrow(merged, &arrow, from, to);
        Route *route = route_between(&routes, arena, from, to);
        if (route)
            VECTOR_PUSH(arena, &route->arrows, i);
    }
    for (size_t i = 0; i < merger->before->arrows.count; i++) {
        Arrow old = merger->before->arrows.items[i];
        Card *from = merged->cards.items[old.from->index];
        Card *to = merged->cards.items[old.to->index];
        Route *route = route_between(&routes, arena, from, to);
        if (!route || arena->failed)
            return;
        if (route->paired == route->arrows.count) {
            old.mark = MARK_REMOVED;
            diagram_copy_arrow(merged, &old, from, to);
            continue;
        }
        Arrow *kept = &merged->arrows.items[route->arrows.items[route->paired++]];
        LineList lines = kept->lines;
        bool differ = merge_lines(&kept->lines, arena, &old.lines, &lines);
        kept->mark = differ ? MARK_CHANGED : MARK_NONE;
    }
}

Status diagram_merge(Diagram *merged, const Diagram *before, const Diagram *after, Error *error)
{
    Arena *arena = before->arena;
    *merged = (Diagram){.arena = arena, .title = "", .cluster_count = after->cluster_count};
    Merger merger = {
        .merged = merged,
        .before = before,
        .after = after,
        .twins = ARENA_ARRAY(arena, const Card *, before->cards.count),
        .is_paired = ARENA_ARRAY(arena, bool, after->cards.count),
        .of_after = ARENA_ARRAY(arena, Card *, after->cards.count),
    };
    TRY(arena_status(arena, error));
    pair_cards(&merger, by_value);
    pair_cards(&merger, by_node_name);
    merge_cards(&merger);
    TRY(arena_status(arena, error));
    merge_arrows(&merger);
    return arena_status(arena, error);
}

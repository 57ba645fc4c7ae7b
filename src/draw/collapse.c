#include "analysis/flow/quantized.h"
#include "draw/blocks.h"
#include "draw/wrap.h"

enum { OPERATORS_NAMED = 2 };

typedef struct {
    const char *title;
    size_t count;
    bool is_weighted;
} Tally;

typedef VECTOR(Tally *) TallyList;

/* Layers with weights tell more about a block than the operators between them. */
static bool tells_more(const Tally *a, const Tally *b)
{
    return a->is_weighted != b->is_weighted ? a->is_weighted : a->count > b->count;
}

static TallyList tally_titles(Arena *arena, const Block *block)
{
    Table by_title = {0};
    TallyList tallies = {0};
    for (size_t i = 0; i < block->members.count; i++) {
        const Card *member = block->members.items[i];
        Tally *tally = table_get(&by_title, member->title);
        if (!tally) {
            tally = ARENA_NEW(arena, Tally);
            if (!tally)
                break;
            *tally = (Tally){member->title, 0, node_is_weighted(member->node)};
            table_put(&by_title, arena, member->title, tally);
            VECTOR_PUSH(arena, &tallies, tally);
        }
        tally->count++;
    }
    return tallies;
}

/* "4 Conv, 4 Mul, 7 more" */
static const char *describe_members(Arena *arena, const Block *block)
{
    TallyList tallies = tally_titles(arena, block);
    size_t left = block->members.count;
    Text text = {0};
    for (size_t named = 0; tallies.count > 0 && (named < OPERATORS_NAMED || left == 1); named++) {
        size_t best = 0;
        for (size_t i = 1; i < tallies.count; i++)
            if (tells_more(tallies.items[i], tallies.items[best]))
                best = i;
        text_append(&text, named > 0 ? ", " : "");
        if (tallies.items[best]->count > 1)
            text_printf(&text, "%zu ", tallies.items[best]->count);
        text_append(&text, tallies.items[best]->title);
        left -= tallies.items[best]->count;
        VECTOR_REMOVE(&tallies, best);
    }
    if (left > 0)
        text_printf(&text, ", %zu more", left);
    return text_finish(&text, arena);
}

static Card summarize(Arena *arena, const Block *block, size_t number)
{
    const Card *first = block->members.items[0];
    const Card *last = first;
    size_t kinds[CARD_KIND_COUNT] = {0};
    for (size_t i = 0; i < block->members.count; i++) {
        const Card *member = block->members.items[i];
        kinds[member->kind]++;
        if (member->kind != CARD_CONSTANT && first->kind == CARD_CONSTANT)
            first = member;
        if (member->kind != CARD_CONSTANT || last->kind == CARD_CONSTANT)
            last = member;
    }
    Card card = {.kind = first->kind, .title = block->scope};
    if (!block->scope) {
        card.title = arena_printf(arena, "block %zu", number);
        card.name = arena_printf(arena, "%s to %s", first->name, last->name);
    }
    lines_add(&card.lines, arena, MARK_NONE, "%s", describe_members(arena, block));

    if (kinds[CARD_INTEGER] > 0 && kinds[CARD_FLOAT] > 0) {
        card.kind = CARD_MIXED;
        lines_add(&card.lines, arena, MARK_NONE, "%zu integer, %zu float", kinds[CARD_INTEGER],
                  kinds[CARD_FLOAT]);
    } else if (kinds[CARD_INTEGER] > 0 || kinds[CARD_FLOAT] > 0) {
        card.kind = kinds[CARD_INTEGER] > 0 ? CARD_INTEGER : CARD_FLOAT;
    }
    return card;
}

/* A block names the findings of its members, and counts their changes. */
static void inherit_marks(Arena *arena, Card *card, const Block *block)
{
    size_t marks[MARK_COUNT] = {0};
    for (size_t i = 0; i < block->members.count; i++) {
        const Card *member = block->members.items[i];
        marks[member->mark]++;
        if (member->mark >= MARK_NOTE)
            card->mark = MAX(card->mark, MIN(member->mark, MARK_CHANGED));
        for (size_t j = 0; j < member->lines.count; j++) {
            Line line = member->lines.items[j];
            if (line.mark >= MARK_NOTE && line.mark <= MARK_ERROR)
                lines_add(&card->lines, arena, line.mark, "%s", line.text);
        }
    }
    static const char *const changes[] = {"changed", "removed", "added"};
    for (Mark mark = MARK_CHANGED; mark <= MARK_ADDED; mark++)
        if (marks[mark] > 0)
            lines_add(&card->lines, arena, mark, "%zu %s", marks[mark],
                      changes[mark - MARK_CHANGED]);
}

static Card *add_block_card(Diagram *overview, const Block *block)
{
    const Card *first = block->members.items[0];
    if (block->members.count == 1 && !block->scope) {
        Card *card = diagram_add_card(overview, first);
        card->cluster = NULL;
        return card;
    }
    Card card = summarize(overview->arena, block, overview->cards.count);
    inherit_marks(overview->arena, &card, block);
    return diagram_add_card(overview, &card);
}

/* All the arrows from one block to another. */
typedef struct {
    const Arrow *shown;
    bool has_others;
} Bundle;

static void add_bundles(Diagram *overview, const Diagram *whole, Card *const *card_of)
{
    size_t count = overview->cards.count;
    Bundle *bundles = ARENA_ARRAY(overview->arena, Bundle, count * count);
    for (size_t i = 0; bundles && i < whole->arrows.count; i++) {
        const Arrow *arrow = &whole->arrows.items[i];
        size_t from = card_of[arrow->from->index]->index;
        size_t to = card_of[arrow->to->index]->index;
        if (from == to || arrow->mark == MARK_REMOVED)
            continue;
        Bundle *bundle = &bundles[from * count + to];
        bundle->has_others |= bundle->shown && bundle->shown->value != arrow->value;
        if (!bundle->shown || arrow->kind > bundle->shown->kind)
            bundle->shown = arrow;
    }
    for (size_t i = 0; bundles && i < count * count; i++) {
        if (!bundles[i].shown)
            continue;
        Arrow arrow = {
            .from = overview->cards.items[i / count],
            .to = overview->cards.items[i % count],
            .kind = bundles[i].shown->kind,
        };
        const LineList *lines = &bundles[i].shown->lines;
        lines_add(&arrow.lines, overview->arena, MARK_NONE, "%s%s",
                  lines->items[lines->count - 1].text, bundles[i].has_others ? " and more" : "");
        VECTOR_PUSH(overview->arena, &overview->arrows, arrow);
    }
}

Status diagram_collapse(Diagram *overview, const Diagram *whole, const Partition *partition,
                        Error *error)
{
    Arena *arena = whole->arena;
    *overview = (Diagram){.arena = arena, .title = whole->title, .fills_screen = true};
    Card **card_of = ARENA_ARRAY(arena, Card *, whole->cards.count);
    TRY(arena_status(arena, error));
    for (size_t i = 0; i < partition->blocks.count; i++) {
        const Block *block = partition->blocks.items[i];
        Card *card = add_block_card(overview, block);
        for (size_t j = 0; j < block->members.count; j++)
            card_of[block->members.items[j]->index] = card;
    }
    TRY(arena_status(arena, error));
    add_bundles(overview, whole, card_of);
    return diagram_wrap(overview, error);
}

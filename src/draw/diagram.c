#include "draw/diagram.h"

#include "base/printable.h"

enum { LONGEST_NAME = 48, MOST_LINES = 40 };

static LineList copy_lines(Arena *arena, const LineList *lines)
{
    LineList copy = {0};
    for (size_t i = 0; i < lines->count; i++)
        VECTOR_PUSH(arena, &copy, lines->items[i]);
    return copy;
}

Card *diagram_add_card(Diagram *diagram, const Card *original)
{
    Card *card = ARENA_NEW(diagram->arena, Card);
    if (card)
        VECTOR_PUSH(diagram->arena, &diagram->cards, card);
    if (!card || diagram->arena->failed)
        card = &diagram->spare;
    *card = *original;
    card->index = diagram->cards.count - 1;
    card->lines = copy_lines(diagram->arena, &original->lines);
    return card;
}

void diagram_copy_arrow(Diagram *diagram, const Arrow *original, Card *from, Card *to)
{
    Arrow arrow = *original;
    arrow.from = from;
    arrow.to = to;
    arrow.lines = copy_lines(diagram->arena, &original->lines);
    VECTOR_PUSH(diagram->arena, &diagram->arrows, arrow);
}

static Line *find_line(const LineList *lines, const char *text)
{
    for (size_t i = 0; i < lines->count; i++)
        if (same_string(lines->items[i].text, text))
            return &lines->items[i];
    return NULL;
}

bool lines_contain(const LineList *lines, const char *text)
{
    return find_line(lines, text) != NULL;
}

void lines_add(LineList *lines, Arena *arena, Mark mark, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    if (lines->count >= MOST_LINES)
        text = "and more";
    Line *same = find_line(lines, text);
    if (same)
        same->mark = MAX(same->mark, mark);
    else
        VECTOR_PUSH(arena, lines, (Line){text, mark});
}

const char *diagram_name(Arena *arena, const char *name)
{
    Text text = {0};
    text_append_shortened(&text, name, LONGEST_NAME);
    return text_finish(&text, arena);
}

IndexList *diagram_neighbours(const Diagram *diagram, Direction direction)
{
    Arena *arena = diagram->arena;
    IndexList *lists = ARENA_ARRAY(arena, IndexList, diagram->cards.count);
    if (!lists || arena->failed)
        return NULL;
    for (size_t i = 0; i < diagram->arrows.count; i++) {
        size_t from = diagram->arrows.items[i].from->index;
        size_t to = diagram->arrows.items[i].to->index;
        if (direction & DOWNSTREAM)
            VECTOR_PUSH(arena, &lists[from], to);
        if (direction & UPSTREAM)
            VECTOR_PUSH(arena, &lists[to], from);
    }
    return arena->failed ? NULL : lists;
}

size_t *diagram_levels(const Diagram *diagram)
{
    size_t count = diagram->cards.count;
    size_t *levels = ARENA_ARRAY(diagram->arena, size_t, count);
    size_t *waiting = ARENA_ARRAY(diagram->arena, size_t, count); /* arrows not yet followed */
    size_t *queue = ARENA_ARRAY(diagram->arena, size_t, count);
    const IndexList *next = diagram_neighbours(diagram, DOWNSTREAM);
    if (!levels || !waiting || !queue || !next)
        return NULL;
    for (size_t i = 0; i < diagram->arrows.count; i++)
        waiting[diagram->arrows.items[i].to->index]++;
    size_t queued = 0;
    for (size_t i = 0; i < count; i++)
        if (waiting[i] == 0)
            queue[queued++] = i;

    size_t stuck = 0;
    for (size_t done = 0; done < count; done++) {
        if (done == queued) {
            while (waiting[stuck] == 0)
                stuck++;
            waiting[stuck] = 0;
            queue[queued++] = stuck;
        }
        size_t card = queue[done];
        for (size_t i = 0; i < next[card].count; i++) {
            size_t reader = next[card].items[i];
            if (waiting[reader] == 0)
                continue;
            levels[reader] = MAX(levels[reader], levels[card] + 1);
            if (--waiting[reader] == 0)
                queue[queued++] = reader;
        }
    }
    return levels;
}

#include "draw/wrap.h"

enum { MOST_ROWS = 6, MOST_UNWRAPPED = 8, MOST_NAMES = 3 };

typedef struct {
    Diagram *diagram;
    const size_t *levels;
    size_t rows, columns;
    size_t original_count;
    Card **exits;   /* for each card */
    Card **entries; /* for each column and card */
} Wrapper;

static size_t column_of(const Wrapper *wrapper, const Card *card)
{
    return wrapper->levels[card->index] / wrapper->rows;
}

static const char *title_of(const Card *card)
{
    return card->kind == CARD_PORT && card->value ? card->name : card->title;
}

static Card *add_link(Diagram *diagram, const char *word, const Card *other_end)
{
    const char *title = arena_printf(diagram->arena, "%s %s", word, title_of(other_end));
    return diagram_add_card(diagram, &(Card){.kind = CARD_LINK, .title = title});
}

/* All that leaves a card shares one exit, and all that enters a column from it one entry. */
static void cut(Wrapper *wrapper, const Arrow *arrow)
{
    Diagram *diagram = wrapper->diagram;
    Card **exit = &wrapper->exits[arrow->from->index];
    if (!*exit) {
        *exit = add_link(diagram, "to", arrow->to);
        VECTOR_PUSH(diagram->arena, &diagram->arrows,
                    (Arrow){.from = arrow->from, .to = *exit, .kind = arrow->kind});
    } else if ((*exit)->lines.count < MOST_NAMES - 1) {
        lines_add(&(*exit)->lines, diagram->arena, MARK_NONE, "and %s", title_of(arrow->to));
    } else {
        lines_add(&(*exit)->lines, diagram->arena, MARK_NONE, "and more");
    }

    size_t column = column_of(wrapper, arrow->to);
    Card **entry = &wrapper->entries[column * wrapper->original_count + arrow->from->index];
    if (!*entry)
        *entry = add_link(diagram, "from", arrow->from);
    diagram_copy_arrow(diagram, arrow, *entry, arrow->to);
}

Status diagram_wrap(Diagram *diagram, Error *error)
{
    Arena *arena = diagram->arena;
    size_t count = diagram->cards.count;
    Wrapper wrapper = {diagram, diagram_levels(diagram), .original_count = count};
    if (!wrapper.levels)
        return fail_memory(error);
    size_t height = 1;
    for (size_t i = 0; i < count; i++)
        height = MAX(height, wrapper.levels[i] + 1);
    if (height <= MOST_UNWRAPPED)
        return STATUS_OK;

    wrapper.columns = (height + MOST_ROWS - 1) / MOST_ROWS;
    wrapper.rows = (height + wrapper.columns - 1) / wrapper.columns;
    wrapper.exits = ARENA_ARRAY(arena, Card *, count);
    wrapper.entries = ARENA_ARRAY(arena, Card *, wrapper.columns * count);
    TRY(arena_status(arena, error));
    ArrowList arrows = diagram->arrows;
    diagram->arrows = (ArrowList){0};
    for (size_t i = 0; i < arrows.count; i++) {
        const Arrow *arrow = &arrows.items[i];
        if (column_of(&wrapper, arrow->from) == column_of(&wrapper, arrow->to))
            VECTOR_PUSH(arena, &diagram->arrows, *arrow);
        else
            cut(&wrapper, arrow);
    }

    return arena_status(arena, error);
}

#include "draw/style.h"

#include "draw/looks.h"

/* All have the same widths, so a browser's choice fits the cards that were measured here. */
#define FONT "Helvetica,Arial,sans-serif"

enum { TITLE_POINTS = 15, HEADING_POINTS = 13, CAPTION_POINTS = 12, SMALL_POINTS = 10 };
enum { MOST_POLISHED = 100, WIDEST_SHAPE = 36 };

static void set(Style *style, Arena *arena, const char *name, const char *value)
{
    VECTOR_PUSH(arena, style, (Setting){name, value, false});
}

static void set_label(Style *style, Arena *arena, Text *markup)
{
    if (markup->length > 0 || markup->failed)
        VECTOR_PUSH(arena, style, (Setting){"label", text_finish(markup, arena), true});
}

typedef struct {
    int points;
    const char *colour, *align;
    bool is_bold;
} Lettering;

static void append_row(Text *markup, Lettering lettering, const char *sign, const char *text)
{
    if (!text || !*text) /* Graphviz refuses an empty <font> */
        return;
    text_printf(markup, "<tr><td align='%s'><font point-size='%d' color='%s'>%s%s",
                lettering.align ? lettering.align : "center", lettering.points, lettering.colour,
                lettering.is_bold ? "<b>" : "", sign);
    markup_append_text(markup, text);
    text_printf(markup, "%s</font></td></tr>", lettering.is_bold ? "</b>" : "");
}

static void append_lines(Text *markup, Lettering plain, const LineList *lines)
{
    for (size_t i = 0; i < lines->count; i++) {
        Line line = lines->items[i];
        const MarkLook *look = &mark_looks[line.mark];
        Lettering lettering = plain;
        if (look->pen)
            lettering.colour = look->pen;
        lettering.is_bold = line.mark != MARK_NONE && line.mark < MARK_CHANGED;
        append_row(markup, lettering, look->sign, line.text);
    }
}

static void open_table(Text *markup, int spacing)
{
    text_printf(markup, "<table border='0' cellpadding='0' cellspacing='%d'>", spacing);
}

static void close_table(Text *markup)
{
    text_append(markup, "</table>");
}

Style style_of_graph(Arena *arena, const Diagram *diagram)
{
    Style style = {0};
    set(&style, arena, "fontname", FONT);
    set(&style, arena, "fontsize", arena_printf(arena, "%d", SMALL_POINTS));
    set(&style, arena, "fontcolor", INK);
    set(&style, arena, "labelloc", diagram->title[0] ? "t" : "b");
    set(&style, arena, "labeljust", "l");
    set(&style, arena, "pad", "0.15");
    set(&style, arena, "nodesep", "0.3");
    set(&style, arena, "ranksep", "0.2");
    if (diagram->fills_screen)
        set(&style, arena, "size", "19,10"); /* inches, of 96 pixels */
    if (diagram->cards.count > MOST_POLISHED) {
        /* Bounds on the layout's effort, as multiples of the number of nodes. */
        set(&style, arena, "nslimit", "4");
        set(&style, arena, "nslimit1", "4");
    }

    Text markup = {0};
    open_table(&markup, 2);
    append_row(&markup, (Lettering){TITLE_POINTS, INK, "left", true}, "", diagram->title);
    append_lines(&markup, (Lettering){CAPTION_POINTS, INK, "left", false}, &diagram->caption);
    text_append(&markup, "<tr><td align='left' cellpadding='4'>");
    markup_append_legend(&markup, diagram);
    text_append(&markup, "</td></tr>");
    close_table(&markup);
    set_label(&style, arena, &markup);
    return style;
}

Style style_of_all_cards(Arena *arena)
{
    Style style = {0};
    set(&style, arena, "fontname", FONT);
    set(&style, arena, "margin", "0.1,0.05");
    set(&style, arena, "height", "0.3");
    return style;
}

Style style_of_all_arrows(Arena *arena)
{
    Style style = {0};
    set(&style, arena, "fontname", FONT);
    set(&style, arena, "arrowsize", "0.7");
    return style;
}

Style style_of_card(Arena *arena, const Card *card)
{
    const CardLook *look = &card_looks[card->kind];
    const MarkLook *mark = &mark_looks[card->mark];
    Style style = {0};
    set(&style, arena, "shape", look->shape);
    set(&style, arena, "style", look->style);
    set(&style, arena, "color", mark->pen ? mark->pen : look->pen);
    set(&style, arena, "fillcolor", mark->fill ? mark->fill : look->fill);
    if (mark->width > 1)
        set(&style, arena, "penwidth", arena_printf(arena, "%d", mark->width));
    if (look->outlines > 1)
        set(&style, arena, "peripheries", arena_printf(arena, "%d", look->outlines));

    bool is_faint = card->kind >= CARD_ELSEWHERE && card->mark == MARK_NONE;
    Lettering heading = {is_faint ? SMALL_POINTS : HEADING_POINTS, is_faint ? FAINT_INK : INK, NULL,
                         true};
    Text markup = {0};
    open_table(&markup, 1);
    append_row(&markup, heading, mark->sign, card->title[0] ? card->title : "?");
    append_row(&markup, (Lettering){SMALL_POINTS, FAINT_INK, NULL, false}, "", card->name);
    append_lines(&markup, (Lettering){SMALL_POINTS, heading.colour, NULL, false}, &card->lines);
    close_table(&markup);
    set_label(&style, arena, &markup);
    return style;
}

/* A symbolic shape is long, and would push the columns apart: it breaks after a comma. */
static LineList break_shapes(Arena *arena, const LineList *lines)
{
    LineList broken = {0};
    for (size_t i = 0; i < lines->count; i++) {
        Line line = lines->items[i];
        size_t length = strlen(line.text);
        const char *comma = length > WIDEST_SHAPE ? strchr(line.text + length / 3, ',') : NULL;
        if (comma && line.mark == MARK_NONE) {
            const char *start = arena_strndup(arena, line.text, (size_t)(comma + 1 - line.text));
            VECTOR_PUSH(arena, &broken, (Line){start, line.mark});
            line.text = comma + 1;
        }
        VECTOR_PUSH(arena, &broken, line);
    }
    return broken;
}

static bool mentions(const LineList *lines, const char *word)
{
    for (size_t i = 0; i < lines->count; i++)
        if (lines->items[i].mark != MARK_NONE && strstr(lines->items[i].text, word))
            return true;
    return false;
}

Style style_of_arrow(Arena *arena, const Arrow *arrow)
{
    const ArrowLook *look = &arrow_looks[arrow->kind];
    const MarkLook *mark = &mark_looks[arrow->mark];
    const char *pen = mark->pen ? mark->pen : look->pen;
    Style style = {0};
    set(&style, arena, "style", look->style);
    set(&style, arena, "arrowhead", look->head);
    set(&style, arena, "color",
        look->is_double ? arena_printf(arena, "%s:invis:%s", pen, pen) : pen);
    if (arrow->mark != MARK_NONE && !look->is_double)
        set(&style, arena, "penwidth", "2");
    if (arrow->lines.count == 0)
        return style;

    Text markup = {0};
    text_append(&markup, "<table border='0' cellpadding='2' cellspacing='0'><tr><td>");
    open_table(&markup, 1);
    LineList lines = break_shapes(arena, &arrow->lines);
    append_lines(&markup, (Lettering){SMALL_POINTS, look->pen, "left", false}, &lines);
    if (look->word && !mentions(&arrow->lines, look->word))
        append_row(&markup, (Lettering){SMALL_POINTS, look->pen, "left", true}, "", look->word);
    if (arrow->mark == MARK_REMOVED || arrow->mark == MARK_ADDED)
        append_row(&markup, (Lettering){SMALL_POINTS, pen, "left", true}, "", mark->meaning);
    close_table(&markup);
    text_append(&markup, "</td></tr>");
    close_table(&markup);
    set_label(&style, arena, &markup);
    return style;
}

Style style_of_cluster(Arena *arena, const Cluster *cluster)
{
    Style style = {0};

    set(&style, arena, "labelloc", "t");
    set(&style, arena, "pencolor", FAINT_INK);
    set(&style, arena, "bgcolor", "#f7f9fb");
    Text markup = {0};
    open_table(&markup, 0);
    append_row(&markup, (Lettering){CAPTION_POINTS, INK, "left", true}, "", cluster->title);
    close_table(&markup);
    set_label(&style, arena, &markup);
    return style;
}

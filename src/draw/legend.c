#include "draw/looks.h"

enum { WIDE_ROW = 6, NARROW_ROW = 2 };

typedef struct {
    Text *markup;
    size_t row_length, entries;
} Legend;

static void open_entry(Legend *legend)
{
    if (legend->entries == 0)
        text_append(legend->markup, "<table border='0' cellspacing='0' cellpadding='2'><tr>");
    else if (legend->entries % legend->row_length == 0)
        text_append(legend->markup, "</tr><tr>");
    legend->entries++;
    text_append(legend->markup, "<td>");
}

static void close_entry(Legend *legend, const char *sign, const char *meaning)
{
    text_printf(legend->markup, "</td><td align='left'>%s%s&#160;&#160;&#160;</td>", sign, meaning);
}

static void add_swatch(Text *markup, const CardLook *look, int width)
{
    static const char *const styles[] = {"dashed", "dotted", "rounded"};
    const char *style = "solid";
    for (size_t i = COUNT_OF(styles); i > 0; i--)
        if (strstr(look->style, styles[i - 1]))
            style = styles[i - 1];
    text_printf(markup,
                "<table fixedsize='true' width='26' height='16' cellspacing='%d' cellpadding='0' "
                "border='%d' cellborder='%d' style='%s' color='%s' bgcolor='%s'>"
                "<tr><td width='18' height='8'></td></tr></table>",
                look->outlines > 1 ? 2 : 0, width, look->outlines - 1, style, look->pen,
                look->fill);
}

static void add_line(Text *markup, const ArrowLook *look)
{
    static const struct {
        const char *head, *glyph;
    } heads[] = {{"dot", "&#9679;"}, {"diamond", "&#9670;"}, {"onormal", "&#9655;"}};
    const char *glyph = "&#9658;";
    for (size_t i = 0; i < COUNT_OF(heads); i++)
        if (same_string(look->head, heads[i].head))
            glyph = heads[i].glyph;
    const char *stroke = look->is_double ? "===" : "- - -";
    if (same_string(look->style, "dotted"))
        stroke = "&#183;&#183;&#183;&#183;&#183;";
    text_printf(markup, "<font color='%s'><b>%s</b>%s</font>", look->pen, stroke, glyph);
}

void markup_append_legend(Text *markup, const Diagram *diagram)
{
    bool cards[CARD_KIND_COUNT] = {0};
    bool arrows[ARROW_KIND_COUNT] = {0};
    bool marks[MARK_COUNT] = {0};
    for (size_t i = 0; i < diagram->cards.count; i++) {
        cards[diagram->cards.items[i]->kind] = true;
        marks[diagram->cards.items[i]->mark] = true;
    }
    for (size_t i = 0; i < diagram->arrows.count; i++)
        arrows[diagram->arrows.items[i].kind] = true;

    /* With no caption to widen it, a picture may be narrow enough for a phone. */
    Legend legend = {markup, diagram->title[0] ? WIDE_ROW : NARROW_ROW, 0};
    for (size_t i = 0; i < CARD_KIND_COUNT; i++) {
        if (!cards[i] || !card_looks[i].meaning)
            continue;
        open_entry(&legend);
        add_swatch(markup, &card_looks[i], 1);
        close_entry(&legend, "", card_looks[i].meaning);
    }
    for (size_t i = 0; i < MARK_COUNT; i++) {
        const MarkLook *mark = &mark_looks[i];
        if (!marks[i] || !mark->meaning)
            continue;
        CardLook look = card_looks[CARD_FLOAT];
        look.pen = mark->pen;
        look.fill = mark->fill ? mark->fill : look.fill;
        open_entry(&legend);
        add_swatch(markup, &look, mark->width);
        close_entry(&legend, mark->sign, mark->meaning);
    }
    for (size_t i = 0; i < ARROW_KIND_COUNT; i++) {
        if (!arrows[i] || !arrow_looks[i].meaning)
            continue;
        open_entry(&legend);
        add_line(markup, &arrow_looks[i]);
        close_entry(&legend, "", arrow_looks[i].meaning);
    }
    /* Graphviz shares spare width among the columns, so these unseen ones take nearly all. */
    if (legend.entries > 0)
        text_append(markup, "<td colspan='99' cellpadding='0'></td></tr></table>");
}

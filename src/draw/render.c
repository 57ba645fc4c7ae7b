#include "draw/render.h"

#include <strings.h>

#include "draw/graphviz.h"

/* Within these, laying out takes a few seconds at most. */
enum { MOST_CARDS = 600, MOST_ARROWS = 1000, MOST_EFFORT = 400000 };

static const char *const format_names[] = {"dot", "svg", "png", "pdf"};

Status picture_format_of(PictureFormat *format, const char *path, Error *error)
{
    const char *dot = strrchr(path, '.');
    const char *extension = dot ? dot + 1 : "";
    if (strcasecmp(extension, "gv") == 0)
        extension = "dot";
    for (size_t i = 0; i < COUNT_OF(format_names); i++) {
        if (strcasecmp(extension, format_names[i]) == 0) {
            *format = (PictureFormat)i;
            return STATUS_OK;
        }
    }
    return fail(error, STATUS_INVALID, "%s: the name must end in .dot, .svg, .png or .pdf", path);
}

/* Graphviz moves a card without inputs down to just above its first reader. */
static void sink_sources(size_t *levels, const Diagram *diagram)
{
    const IndexList *readers = diagram_neighbours(diagram, DOWNSTREAM);
    for (size_t i = 0; readers && i < diagram->cards.count; i++) {
        if (levels[i] > 0 || readers[i].count == 0)
            continue;
        size_t first = SIZE_MAX;
        for (size_t j = 0; j < readers[i].count; j++)
            first = MIN(first, levels[readers[i].items[j]]);
        levels[i] = MAX(first, 1) - 1;
    }
}

/* The time of a layout grows with the pairs of arrows that pass between the same two levels. */
static size_t estimate_effort(const Diagram *diagram)
{
    size_t *levels = diagram_levels(diagram);
    size_t *widths = ARENA_ARRAY(diagram->arena, size_t, diagram->cards.count);
    if (!levels || !widths)
        return 0;
    sink_sources(levels, diagram);
    size_t pairs = 0;
    for (size_t i = 0; i < diagram->arrows.count; i++) {
        size_t from = levels[diagram->arrows.items[i].from->index];
        size_t to = levels[diagram->arrows.items[i].to->index];
        for (size_t level = MIN(from, to); level < MAX(from, to); level++)
            pairs += widths[level]++;
    }
    return pairs;
}

Status diagram_render(Text *picture, const Diagram *diagram, PictureFormat format, Error *error)
{
    if (format == PICTURE_DOT)
        return graphviz_render(picture, diagram, NULL, error);

    if (diagram->cards.count > MOST_CARDS || diagram->arrows.count > MOST_ARROWS ||
        estimate_effort(diagram) > MOST_EFFORT) {
        error_set(error, STATUS_UNSUPPORTED, "%zu nodes and %zu edges are too many to lay out",
                  diagram->cards.count, diagram->arrows.count);
        error_hint(error, "draw a part with --around NAME and a small --depth, or with --from and "
                          "--to; or write a .dot file, which needs no layout");
        return STATUS_UNSUPPORTED;
    }
    TRY(arena_status(diagram->arena, error));
    return graphviz_render(picture, diagram, format_names[format], error);
}

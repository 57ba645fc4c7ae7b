#include "draw/render.h"

#include <strings.h>

#include "draw/graphviz.h"

/* Within these, laying out takes a few seconds at most. */
enum { MOST_CARDS = 600, MOST_ARROWS = 1000, MOST_LEVELS_CROSSED = 6000 };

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

/* Graphviz adds a node wherever an arrow crosses a level, and its time grows with those. */
static size_t count_levels_crossed(const Diagram *diagram, const size_t *levels)
{
    size_t crossed = 0;
    for (size_t i = 0; i < diagram->arrows.count; i++) {
        size_t from = levels[diagram->arrows.items[i].from->index];
        size_t to = levels[diagram->arrows.items[i].to->index];
        if (from > 0) /* a source sinks to its reader */
            crossed += MAX(from, to) - MIN(from, to);
    }
    return crossed;
}

Status diagram_render(Text *picture, const Diagram *diagram, PictureFormat format, Error *error)
{
    if (format == PICTURE_DOT)
        return graphviz_render(picture, diagram, NULL, error);
    const size_t *levels = diagram_levels(diagram);
    if (!levels)
        return fail_memory(error);
    if (diagram->cards.count > MOST_CARDS || diagram->arrows.count > MOST_ARROWS ||
        count_levels_crossed(diagram, levels) > MOST_LEVELS_CROSSED) {
        error_set(error, STATUS_UNSUPPORTED, "%zu nodes and %zu edges are too many to lay out",
                  diagram->cards.count, diagram->arrows.count);
        error_hint(error, "draw a part with --around NAME and a small --depth, or with --from and "
                          "--to; or write a .dot file, which needs no layout");
        return STATUS_UNSUPPORTED;
    }
    return graphviz_render(picture, diagram, format_names[format], error);
}

#include "html/figure.h"

#include "draw/draw.h"
#include "draw/render.h"

static const char *past(const char *text, const char *end)
{
    const char *found = strstr(text, end);
    return found ? found + strlen(end) : text + strlen(text);
}

/*
 * Copies the <svg> element without Graphviz's titles, which a browser would show as tooltips, and
 * with ids that no other diagram has. Text from the model holds no raw '<' or '"'.
 */
static void embed_svg(Page *page, const char *file)
{
    static const char id[] = " id=\"";
    const char *at = strstr(file, "<svg");
    page->diagrams++;
    while (at && *at) {
        if (starts_with(at, "<title>")) {
            at = past(at, "</title>");
        } else if (starts_with(at, "<!--")) {
            at = past(at, "-->");
        } else if (starts_with(at, id)) {
            text_printf(&page->body, "%sd%zu-", id, page->diagrams);
            at += strlen(id);
        } else {
            text_append_bytes(&page->body, at++, 1);
        }
    }
}

Status page_add_diagram(Page *page, const Model *model, const Facts *facts, const Finding *finding,
                        Error *error)
{
    Arena arena = {0};
    Text svg = {0};
    Diagram diagram;
    Status status = draw_finding(&diagram, &arena, model, facts, finding, error);
    if (status == STATUS_OK && diagram.cards.count > 0)
        status = diagram_render(&svg, &diagram, PICTURE_SVG, error);
    if (status == STATUS_UNSUPPORTED) {
        page_add(page, "<p class='aside'>No diagram: {}.</p>\n", error->message);
        status = STATUS_OK;
    } else if (status == STATUS_OK && svg.length > 0) {
        page_add(page, "<figure class='diagram' tabindex='0' aria-label='Diagram: {}'>\n",
                 finding->message);
        embed_svg(page, svg.data);
        page_add(page, "</figure>\n");
    }
    text_free(&svg);
    arena_free(&arena);
    return status;
}

#include "draw/graphviz.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/path.h"
#include "draw/style.h"

#undef PRINTF_LIKE /* newer Graphviz has a macro of that name */
#include <gvc.h>

enum { ID_SIZE = 32 };

typedef struct {
    const Diagram *diagram;
    Arena *arena;
    Agraph_t *root;
    Agraph_t **clusters; /* by index; made on first use */
    Agnode_t **nodes;
} Canvas;

/* Graphviz 2 takes its strings without const, and changes none. */
static char *loose(const char *string)
{
    return (char *)string;
}

static char *value_of(const Canvas *canvas, Setting setting)
{
    char *value = loose(setting.value);
    return setting.is_markup ? agstrdup_html(canvas->root, value) : value;
}

static void apply(const Canvas *canvas, void *object, Style style)
{
    for (size_t i = 0; i < style.count; i++)
        agsafeset(object, loose(style.items[i].name), value_of(canvas, style.items[i]), loose(""));
}

static void apply_to_all(const Canvas *canvas, int kind, Style style)
{
    for (size_t i = 0; i < style.count; i++)
        agattr(canvas->root, kind, loose(style.items[i].name), value_of(canvas, style.items[i]));
}

/* The recursion is as deep as subgraphs are nested. */
static Agraph_t *graph_for(const Canvas *canvas, const Cluster *cluster)
{
    if (!cluster)
        return canvas->root;
    Agraph_t **graph = &canvas->clusters[cluster->index];
    if (!*graph) {
        char id[ID_SIZE];
        snprintf(id, sizeof id, "cluster_%zu", cluster->index);
        *graph = agsubg(graph_for(canvas, cluster->parent), id, 1);
        apply(canvas, *graph, style_of_cluster(canvas->arena, cluster));
    }
    return *graph;
}

static void add_node(const Canvas *canvas, const Card *card)
{
    Agraph_t *graph = graph_for(canvas, card->cluster);
    char id[ID_SIZE];
    snprintf(id, sizeof id, "n%zu", card->index);
    canvas->nodes[card->index] = agnode(graph, id, 1);
    apply(canvas, canvas->nodes[card->index], style_of_card(canvas->arena, card));
}

static void add_edge(const Canvas *canvas, const Arrow *arrow)
{
    Agedge_t *edge = agedge(canvas->root, canvas->nodes[arrow->from->index],
                            canvas->nodes[arrow->to->index], NULL, 1);
    apply(canvas, edge, style_of_arrow(canvas->arena, arrow));
}

static void build(Canvas *canvas)
{
    const Diagram *diagram = canvas->diagram;
    apply_to_all(canvas, AGRAPH, style_of_graph(canvas->arena, diagram));
    apply_to_all(canvas, AGNODE, style_of_all_cards(canvas->arena));
    apply_to_all(canvas, AGEDGE, style_of_all_arrows(canvas->arena));
    for (size_t i = 0; i < diagram->cards.count; i++)
        add_node(canvas, diagram->cards.items[i]);
    for (size_t i = 0; i < diagram->arrows.count; i++)
        add_edge(canvas, &diagram->arrows.items[i]);
}

static ssize_t append_to_text(void *text, const char *bytes, size_t size)
{
    text_append_bytes(text, bytes, size);
    return (ssize_t)size;
}

/*
 * Made once and never freed. Graphviz's text plugin keeps a static pointer into the context, and
 * would read freed memory when the next picture is laid out.
 */
static GVC_t *process_context(void)
{
    static GVC_t *context;
    if (context)
        return context;
    /* The wheel's Fontconfig does not know where the system keeps its configuration. */
    char fonts[PATH_MAX];
    if (path_beside_program(fonts, "../lib/" PACKAGE_NAME "/fonts.conf"))
        setenv("FONTCONFIG_FILE", fonts, 0);
    context = gvContext();
    return context;
}

static Status lay_out(FILE *stream, Agraph_t *graph, const char *format, Error *error)
{
    GVC_t *context = process_context();
    Status status = STATUS_OK;
    if (gvLayout(context, graph, "dot") != 0)
        status = fail(error, STATUS_UNSUPPORTED, "Graphviz could not lay out the diagram");
    else if (gvRender(context, graph, format, stream) != 0)
        status = fail(error, STATUS_UNSUPPORTED, "the installed Graphviz cannot write %s", format);
    gvFreeLayout(context, graph);
    return status;
}

/* Through a stream, because gvRenderData's arguments differ between versions. */
static Status write_graph(Text *picture, Agraph_t *graph, const char *format, Error *error)
{
    FILE *stream = fopencookie(picture, "w", (cookie_io_functions_t){.write = append_to_text});
    if (!stream)
        return fail_memory(error);
    Status status = STATUS_OK;
    if (format)
        status = lay_out(stream, graph, format, error);
    else
        agwrite(graph, stream);
    fclose(stream);
    return status == STATUS_OK ? text_status(picture, error) : status;
}

Status graphviz_render(Text *picture, const Diagram *diagram, const char *format, Error *error)
{
    Arena arena = {0};
    Canvas canvas = {
        .diagram = diagram,
        .arena = &arena,
        .clusters = ARENA_ARRAY(&arena, Agraph_t *, diagram->cluster_count),
        .nodes = ARENA_ARRAY(&arena, Agnode_t *, diagram->cards.count),
    };
    agerrlevel_t verbosity = agseterr(AGMAX); /* or it prints its warnings */
    canvas.root = agopen(loose("model"), Agdirected, NULL);
    if (!arena.failed)
        build(&canvas);
    /* A bitmap has at most 32,767 pixels a side, which is 341 inches. */
    if (format && same_string(format, "png") && !diagram->fills_screen)
        agsafeset(canvas.root, loose("size"), loose("340,340"), loose(""));
    Status status = arena_status(&arena, error);
    if (status == STATUS_OK)
        status = write_graph(picture, canvas.root, format, error);
    agclose(canvas.root);
    agseterr(verbosity);
    arena_free(&arena);
    return status;
}

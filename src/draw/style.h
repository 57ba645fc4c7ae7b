/* How a diagram looks, as Graphviz attributes. Shapes and lines repeat whatever colours say. */
#ifndef DRAW_STYLE_H
#define DRAW_STYLE_H

#include "draw/diagram.h"

typedef struct {
    const char *name, *value;
    bool is_markup; /* an HTML-like label */
} Setting;

typedef VECTOR(Setting) Style;

/* Defaults, for the graph, every node and every edge. */
Style style_of_graph(Arena *arena, const Diagram *diagram);
Style style_of_all_cards(Arena *arena);
Style style_of_all_arrows(Arena *arena);

Style style_of_card(Arena *arena, const Card *card);
Style style_of_arrow(Arena *arena, const Arrow *arrow);
Style style_of_cluster(Arena *arena, const Cluster *cluster);

#endif

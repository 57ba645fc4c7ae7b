/* The one call that reaches Graphviz. A build without it links absent.c instead. */
#ifndef DRAW_GRAPHVIZ_H
#define DRAW_GRAPHVIZ_H

#include "draw/diagram.h"

/* `format` is a name of Graphviz's, or NULL for DOT with no layout. */
Status graphviz_render(Text *picture, const Diagram *diagram, const char *format, Error *error);

#endif

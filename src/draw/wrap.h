/* Fitting a tall diagram on a screen. */
#ifndef DRAW_WRAP_H
#define DRAW_WRAP_H

#include "draw/diagram.h"

/*
 * Continues a tall diagram, which has no clusters, in further columns. As in a wiring diagram, an
 * arrow between columns is cut, and each half ends in a link that names the other end. Graphviz
 * sets the unconnected columns side by side, in the order of their cards.
 */
Status diagram_wrap(Diagram *diagram, Error *error);

#endif

/* Two diagrams as one, marked with what the second removed, added and changed. */
#ifndef DRAW_MERGE_H
#define DRAW_MERGE_H

#include "draw/diagram.h"

/*
 * Both are composed in the same arena. Nodes of one operator are paired by their first output,
 * failing that by their name; ports and constants by their name. The result begins with the cards
 * of `before`, in the same order.
 */
Status diagram_merge(Diagram *merged, const Diagram *before, const Diagram *after, Error *error);

#endif

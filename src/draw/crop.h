/* Choosing some cards of a diagram. A set of cards is an array of bool, by index. */
#ifndef DRAW_CROP_H
#define DRAW_CROP_H

#include "draw/diagram.h"

/* Adds the cards within `depth` arrows of the set. Fails only as the arena does. */
void cards_spread(bool *chosen, const Diagram *diagram, Direction direction, size_t depth);

/* A diagram of the chosen cards. An arrow that leaves them ends at a faint stand-in. */
Status diagram_crop(Diagram *part, const Diagram *whole, const bool *chosen, Error *error);

#endif

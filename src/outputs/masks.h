/* The mask of one of a detector's objects. */
#ifndef OUTPUTS_MASKS_H
#define OUTPUTS_MASKS_H

#include "outputs/reading.h"

/* Points on each side of the grid at which a mask is read. */
enum { MASK_SIDE = 20, MASK_POINTS = MASK_SIDE * MASK_SIDE };

/* Both need a reading that fits. */

/* The part of the maps that holds the object, in fractions of their sides. */
Rectangle mask_window(const Reading *reading, const Detection *detection);

/* The chance that each point of the window is the row's object; 0 if the maps do not fit. */
void mask_read(float chances[MASK_POINTS], const Reading *reading, size_t row, Rectangle window);

#endif

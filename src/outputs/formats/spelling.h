/* Whether some fields are boxes at all, and how they spell them. */
#ifndef OUTPUTS_FORMATS_SPELLING_H
#define OUTPUTS_FORMATS_SPELLING_H

#include "outputs/formats/best_rows.h"

/* No box that is given in fractions of the input reaches beyond this, and any in pixels does. */
#define MOST_FRACTION 2.5

/*
 * Sets the head's spelling and unit from the values, or returns false if they fit none. Where there
 * are no values, what the dataflow suggested stands.
 */
bool spelling_find(Head *head, const Evidence *evidence);

#endif

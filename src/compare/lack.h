/* Why samples cannot tell whether a model does its job. */
#ifndef COMPARE_LACK_H
#define COMPARE_LACK_H

#include "compare/totals.h"

/* After the scores: sets `lack`, `is_baseless` and `nan`. */
void lack_find(Fidelity *fidelity, Arena *arena, const Reference *reference,
               SampleResultList results, bool are_images);

#endif

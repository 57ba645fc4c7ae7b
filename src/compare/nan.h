/* Outputs that are not a number, and the node where that begins. */
#ifndef COMPARE_NAN_H
#define COMPARE_NAN_H

#include "compare/totals.h"

/* Sets `nan`, without its origin; or adds a note on those that both models have in a few places. */
void nan_find(Fidelity *fidelity, Arena *arena, SampleResultList results);

/* Finds the origin of a sighting, if there is one, by running that side's model again. */
Status nan_trace(NanSighting *nan, Arena *arena, const RunSetup *setup, const Model *reference,
                 const Model *candidate, Error *error);

#endif

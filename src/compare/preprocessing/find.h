/* Preprocessing that is found by trying the common kinds on the float model. */
#ifndef COMPARE_PREPROCESSING_FIND_H
#define COMPARE_PREPROCESSING_FIND_H

#include "compare/running/runner.h"
#include "data/pixels.h"

/*
 * Settles the pixels of the setup's dataset, if they are only assumed. Those that options give are
 * kept, but doubted if the model plainly answers better to others. Nothing is run for arrays, or
 * for pixels that the metadata gives.
 */
Status preprocessing_find(const RunSetup *setup, const Model *model, Error *error);

/*
 * For statistics that were gathered with the preprocessing `recorded`: takes its pixels in place of
 * found or guessed ones, which stay as rivals. Says whether anything changed.
 */
Status preprocessing_adopt(bool *has_changed, Arena *arena, Dataset *dataset, const char *recorded,
                           Error *error);

#endif

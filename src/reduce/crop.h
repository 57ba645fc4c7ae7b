/* Making the tensors of a reproducer smaller, all in step. */
#ifndef REDUCE_CROP_H
#define REDUCE_CROP_H

#include "reduce/reproducer.h"

/* Sizes up to this stay, which spares batches, kernels and axes. */
enum { SMALL_SIZE = 4, CROP_ANY = -1 };

/* Sizes that are equal are taken to be the same one. */
typedef struct {
    int64_t size, axis; /* which are changed; each may be CROP_ANY */
    bool halves;        /* or else goes straight to the small size */
    bool keeps_end;     /* of each axis, rather than its start */
} Crop;

/*
 * Also mends the settings and the declared types. `is_sound` says that a tensor became smaller, and
 * that inference finds no more conflicts than before; otherwise the reproducer is of no more use.
 */
Status reproducer_crop(bool *is_sound, Reproducer *reproducer, Crop crop, Error *error);

#endif

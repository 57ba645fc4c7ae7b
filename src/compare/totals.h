/* From what single samples showed to the fidelity. */
#ifndef COMPARE_TOTALS_H
#define COMPARE_TOTALS_H

#include "compare/fidelity.h"

/* Borrows nothing but the paths, which are the dataset's. Zeroed, the sample was not run. */
typedef struct {
    TensorError *parts;    /* for each of the layout's */
    const void **by_claim; /* what each claim's metric made of it */
    VECTOR(PictureDetections) pictures;
    MatchList labelled[SIDES];
} SampleResult;

/* Adds them up in their order. */
Status totals_sum(Fidelity *fidelity, Arena *arena, const Reference *reference,
                  const SampleResult *results, size_t count, Error *error);

#endif

/* From what single samples showed to the fidelity. */
#ifndef COMPARE_TOTALS_H
#define COMPARE_TOTALS_H

#include "compare/fidelity.h"
#include "compare/variety.h"

typedef struct {
    DetectionList truth, found[SIDES];
    ImageSize size; /* of the input */
} LabelledPicture;

/* Borrows nothing but the paths, which are the dataset's. Zeroed, the sample was not run. */
typedef struct {
    size_t sample;
    const char *name;
    const SampleTraits *traits; /* NULL in a quick setup */
    uint64_t outputs_hash;      /* of the reference */
    TensorError *parts;         /* for each of the layout's */
    const void **by_claim;      /* what each claim's metric made of it */
    VECTOR(PictureDetections) pictures;
    VECTOR(LabelledPicture) labelled;
} SampleResult;

typedef VECTOR(const SampleResult *) SampleResultList;

/* Adds them up in their order. */
Status totals_sum(Fidelity *fidelity, Arena *arena, const RunSetup *setup,
                  const Reference *reference, const SampleResult *results, size_t count,
                  Error *error);

#endif

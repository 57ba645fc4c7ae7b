/* Returning the most harmful layers to float, with a bounded number of candidates. */
#ifndef QUANT_SEARCH_RECOVER_H
#define QUANT_SEARCH_RECOVER_H

#include "quant/search/candidate.h"

typedef struct {
    const Evaluator *evaluator;
    SampleSet probes; /* a few of these rank the layers; they should not be the evaluator's */
    double bar;
    Arena *arena; /* for the details of fidelities */
} Recovery;

/*
 * Replaces a measured candidate that is below the bar with the one that spares the fewest layers
 * and reaches it. If none does, layers are spared only as far as that clearly helps.
 */
Status recover(Candidate *best, size_t *spared, const Recovery *recovery, Error *error);

#endif

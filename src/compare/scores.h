/* What the metrics make of the samples' results. */
#ifndef COMPARE_SCORES_H
#define COMPARE_SCORES_H

#include "compare/totals.h"

/* Sets the scores, and from the worst of them the value. */
void scores_sum(Fidelity *fidelity, Arena *arena, const ClaimList *claims,
                SampleResultList results);

/* Then these set the interval, and the value of each sample alone. */
void scores_resample(Fidelity *fidelity, Arena *arena, const ClaimList *claims,
                     SampleResultList results);
void scores_by_sample(Fidelity *fidelity, Arena *arena, const ClaimList *claims,
                      SampleResultList results);

#endif

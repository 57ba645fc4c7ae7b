/* A verdict that rests on guessed preprocessing must hold for the other guesses too. */
#ifndef COMPARE_PREPROCESSING_RIVALS_H
#define COMPARE_PREPROCESSING_RIVALS_H

#include "compare/verdict.h"

typedef struct {
    const Model *original;
    const Model *repaired; /* as for reference_record_as; may be the original */
    const Model *candidate;
} RivalModels;

/*
 * Does nothing unless the pixels are a guess. A failure becomes no evidence. So does a pass, if the
 * candidate fails under a rival that the original responds to; otherwise it gains a note. A verdict
 * that does not pass gains the rivals as advice.
 */
Status verdict_try_rivals(Verdict *verdict, Fidelity *fidelity, Arena *arena, const RunSetup *setup,
                          RivalModels models, Error *error);

#endif

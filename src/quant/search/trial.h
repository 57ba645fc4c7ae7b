/* Making a candidate model and measuring it against the float one. */
#ifndef QUANT_SEARCH_TRIAL_H
#define QUANT_SEARCH_TRIAL_H

#include "compare/fidelity.h"
#include "quant/plan/recipe.h"

/* The float model's answers on some samples. */
typedef struct {
    const Subject *subject;
    Bench bench;
    Arena arena;
    ValueList frontier; /* where running stops, when the model has an operator of another runtime */
    Reference *reference;
} Judge;

/* Close the judge whether or not this succeeds. */
Status judge_open(Judge *judge, const Subject *subject, const Bench *bench, Error *error);
void judge_close(Judge *judge);

/* A clone of the subject's model or of a candidate, without what cannot run here. */
Status judge_runnable_part(Model **part, const Judge *judge, const Model *model, Error *error);

/* Zeroed, it is empty. */
typedef struct {
    Recipe recipe;
    Model *model;
    Fidelity fidelity;
} Trial;

/* `spared` is as for recipe_make. Free the trial whether or not this succeeds. */
Status trial_make(Trial *trial, const Subject *subject, const bool *spared, Error *error);
/* The fidelity's details are put in `arena`. */
Status trial_measure(Trial *trial, Arena *arena, const Judge *judge, Error *error);
void trial_free(Trial *trial);

/* The weighted nodes that it quantizes, in the order of running. */
NodeList trial_layers(Arena *arena, const Trial *trial);

#endif

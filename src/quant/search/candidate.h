/* Making a candidate model and measuring it against the float one. */
#ifndef QUANT_SEARCH_CANDIDATE_H
#define QUANT_SEARCH_CANDIDATE_H

#include "compare/fidelity.h"
#include "quant/plan/recipe.h"
#include "quant/search/evaluator.h"

/* Zeroed, it is empty. */
typedef struct {
    Recipe recipe;
    Model *model;
    Fidelity fidelity;
} Candidate;

#define NO_LIMIT PRECISION_STATIC

/* A copy of those that it was made with, by node id. NULL when the arena fails. */
NodePrecision *candidate_limits(Arena *arena, const Candidate *candidate);

/* `limits` is as for recipe_make. Free the candidate whether or not this succeeds. */
Status candidate_make(Candidate *candidate, const PreparedModel *prepared,
                      const NodePrecision *limits, Error *error);
/* The fidelity's details are put in `arena`. */
Status candidate_measure(Candidate *candidate, Arena *arena, const Evaluator *evaluator,
                         Error *error);
void candidate_free(Candidate *candidate);

/* The weighted nodes that it quantizes, in the order of running. */
NodeList candidate_layers(Arena *arena, const Candidate *candidate);

#endif

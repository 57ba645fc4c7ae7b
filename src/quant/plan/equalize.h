/*
 * One scale serves all channels of an activation, so the widest leaves the others few levels.
 * Storing the narrow ones larger, and undoing that in the weights that read them, evens this out.
 * The factors are those at which activations and weights together are expected to do least harm.
 */
#ifndef QUANT_PLAN_EQUALIZE_H
#define QUANT_PLAN_EQUALIZE_H

#include "quant/plan/recipe.h"

/* Leaves a lack of memory in the recipe's arena. */
void recipe_equalize(Recipe *recipe);

#endif

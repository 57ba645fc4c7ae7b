/*
 * Samples often give a streaming model's state as zeros. The ranges of what follows from it alone
 * would then hold for the first step of a stream, and for no other.
 */
#ifndef QUANT_PLAN_BLANKS_H
#define QUANT_PLAN_BLANKS_H

#include "quant/plan/recipe.h"

/* Sets `is_blank` of the values, unless the samples are blank altogether, as the verdict says. */
void recipe_find_blanks(Recipe *recipe);

#endif

/* Which nodes work on integers, and so which values get a Q and a DQ. */
#ifndef QUANT_PLAN_PLACE_H
#define QUANT_PLAN_PLACE_H

#include "quant/plan/recipe.h"

/* `limits` is as for recipe_make. */
void recipe_place(Recipe *recipe, const NodePrecision *limits);

#endif

/*
 * Integers only where they are faster. Their kernels save time on dense layers, but lose it on
 * depthwise and tiny ones, and at every border with float. Where a region as a whole gains too
 * little by the target's cost model, it begins at the later layer from which it gains most, if
 * there is one. The layers before compute in float, and only their weights are rounded.
 */
#ifndef QUANT_PLAN_SPEED_H
#define QUANT_PLAN_SPEED_H

#include "quant/plan/recipe.h"

/* On placed nodes. Leaves a lack of memory in the recipe's arena. */
void recipe_drop_slow_regions(Recipe *recipe);

/* A recurrent layer has no static form. */
NodeChoice recurrent_choice(const Recipe *recipe, const Node *node);

#endif

/* Which values share a scale, and what each scale is. */
#ifndef QUANT_PLAN_SCALES_H
#define QUANT_PLAN_SCALES_H

#include "quant/plan/recipe.h"

/* Leaves a lack of memory in the recipe's arena. */
void recipe_choose_scales(Recipe *recipe);

/* Covers the inputs on which a rounded Sigmoid is neither 0 nor 1. */
Grid gate_input_grid(const QuantOptions *options);

#endif

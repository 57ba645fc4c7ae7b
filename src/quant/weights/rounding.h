/* What a recipe asks of the rounder for one layer, at whatever precision it has. */
#ifndef QUANT_WEIGHTS_ROUNDING_H
#define QUANT_WEIGHTS_ROUNDING_H

#include "quant/plan/recipe.h"
#include "quant/weights/weights.h"

Rounding rounding_for(const Recipe *recipe, const Node *node, const Layer *layer);

#endif

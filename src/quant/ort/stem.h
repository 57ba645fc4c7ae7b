/*
 * An image has too few channels for ONNX Runtime's fast integer Conv. On x86 a second Conv that
 * shrinks the map is as fast in float too, since less is then converted, and so are pointwise and
 * thin ones after that. No maps suffer more from rounding than these first ones.
 */
#ifndef QUANT_ORT_STEM_H
#define QUANT_ORT_STEM_H

#include "quant/plan/recipe.h"

/* The nodes before it must have been placed. */
bool is_stem(const Recipe *recipe, const Node *node);
/* Whether it reads as few channels as an image has, too few for the fast integer kernel. */
bool is_first_conv(const Node *node);

#endif

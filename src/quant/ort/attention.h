/*
 * Attention multiplies queries by keys in float, and its Softmax magnifies their errors. A 1x1 Conv
 * that makes them can write floats for nothing, as a transformer's MatMul does.
 */
#ifndef QUANT_ORT_ATTENTION_H
#define QUANT_ORT_ATTENTION_H

#include "quant/plan/recipe.h"

bool feeds_attention(const Recipe *recipe, const Node *node);

#endif

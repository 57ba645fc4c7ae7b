/* Float layers that a provider for an integer accelerator will leave to the CPU without failing. */
#ifndef QUANT_ORT_CPU_FALLBACK_H
#define QUANT_ORT_CPU_FALLBACK_H

#include "quant/plan/recipe.h"

/*
 * ONNX Runtime moves a float Conv to channels-last for its QNN provider. A chip without float16
 * then turns it down, no other provider has that form, and the model does not load. So a float Conv
 * of one tap, as a decode has, is written as a MatMul.
 */
void spell_out_float_convs(Model *clone, const Recipe *recipe);

/* Whether the node is a float Conv that has to stay one. */
bool needs_float16_chip(const Recipe *recipe, const Node *node);

#endif

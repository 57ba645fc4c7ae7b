/*
 * A layer that computes in float, from int8 weights behind a Cast and a Mul. The runtime folds
 * those when it loads the model, which it does not do for a DQ, so the layer runs as it did in
 * float.
 */
#ifndef QUANT_FORMS_WEIGHTS_ONLY_H
#define QUANT_FORMS_WEIGHTS_ONLY_H

#include "quant/plan/recipe.h"

/* On the node's copy in `clone`, whose arena fails if memory runs out. */
void write_weights_only(Model *clone, const Recipe *recipe, const Node *node);

#endif

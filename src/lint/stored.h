/* Walks over stored tensors, which several rules share. */
#ifndef LINT_STORED_H
#define LINT_STORED_H

#include "lint/lint.h"

/* Visits each initializer and Constant tensor of the main graph and its subgraphs. */
void lint_each_stored(Lint *lint, void (*visit)(Lint *lint, const Value *value));

/* Reports each initializer, and each tensor in an attribute, that is in that state. */
void lint_unreadable_tensors(Lint *lint, TensorState state, const char *consequence,
                             const char *help);

#endif

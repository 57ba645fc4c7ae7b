/* What the rules about damaged and missing data have in common. */
#ifndef LINT_STORED_H
#define LINT_STORED_H

#include "lint/lint.h"

/* Reports each initializer, and each tensor in an attribute, that is in that state. */
void lint_unreadable_tensors(Lint *lint, TensorState state, const char *consequence,
                             const char *help);

#endif

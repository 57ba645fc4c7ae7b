/* The faults that no pass can repair, since nobody knows what was meant. */
#ifndef PASSES_PRECONDITIONS_H
#define PASSES_PRECONDITIONS_H

#include "ir/model.h"

/* Fails, naming the cause, on unreadable weights, a value that nothing defines, or a cycle. */
Status model_require_rewritable(const Model *model, Error *error);

#endif

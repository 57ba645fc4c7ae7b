/* The faults that no pass can repair, since nobody knows what was meant. */
#ifndef PASSES_PRECONDITIONS_H
#define PASSES_PRECONDITIONS_H

#include "infer/notes.h"

/* Fails, naming the cause, on unreadable weights, a value that nothing defines, or a cycle. */
Status model_require_rewritable(const Model *model, Error *error);

/* The first conflict that every run would meet, or NULL. */
const Conflict *facts_fatal_conflict(const Facts *facts);

#endif

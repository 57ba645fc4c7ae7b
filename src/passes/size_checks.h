/*
 * Facts hold for the inputs on which a model runs. A node that limits those, as a Concat does by
 * needing equal sizes, usually stays in the graph and goes on refusing the others. But if only the
 * shape of its result is used, folding that shape would remove the node, and turn an error into a
 * wrong answer.
 */
#ifndef PASSES_SIZE_CHECKS_H
#define PASSES_SIZE_CHECKS_H

#include "infer/facts.h"

/* By id, the nodes that must not be rewritten if such checks are to stay. */
typedef struct {
    bool *is_held;
    size_t count;
} SizeChecks;

/* For a sorted model. Holds nothing if the arena fails. */
SizeChecks size_checks_find(Arena *arena, const Model *model, const Facts *facts);

static inline bool size_checks_hold(const SizeChecks *checks, const Node *node)
{
    return node->id < checks->count && checks->is_held[node->id];
}

#endif

/* What a name that someone typed, or copied from an error message, means in a model. */
#ifndef DRAW_LOOKUP_H
#define DRAW_LOOKUP_H

#include "ir/model.h"

/* Exactly one is set. */
typedef struct {
    const Node *node;
    const Value *value;
    const char *scope;
} Referent;

/*
 * Finds a node, a tensor or a scope such as "model.4". The name may still have its quotes, and the
 * endings that ONNX Runtime's quantizer and optimizer add. Fails with suggestions.
 */
Status referent_find(Referent *referent, Arena *arena, const Model *model, const char *name,
                     Error *error);

/* Whether the node's name goes on from the scope after a slash. Leading slashes do not count. */
bool node_is_in_scope(const Node *node, const char *scope);

#endif

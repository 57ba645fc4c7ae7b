/* Copying a function's body to where it is called. */
#ifndef PASSES_FUNCTION_BODY_H
#define PASSES_FUNCTION_BODY_H

#include "ir/model.h"

typedef struct BodyCopier BodyCopier;

/* Serves for any number of calls of the functions as they are now. NULL if the arena fails. */
BodyCopier *body_copier_new(Arena *arena, Model *model);

/* Removes the call, which must pass no graph. Calls within the body are copied as calls. */
void replace_with_body(BodyCopier *copier, Node *call, const Function *function);

#endif

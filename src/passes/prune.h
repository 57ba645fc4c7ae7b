/* The driver: every safe repair and simplification, until nothing changes. */
#ifndef PASSES_PRUNE_H
#define PASSES_PRUNE_H

#include "passes/pass.h"

/* Zeroed, these ask for what plain onnx-prune does. */
typedef struct {
    StringList only; /* names of passes; when there are any, no other runs */
    StringList skip;
    int64_t opset;       /* convert up or down to this version */
    int64_t least_opset; /* convert to this version only a model that is older */
    bool rescue;
    bool shield;
    bool only_fatal;      /* see PassContext */
    PassHook *after_pass; /* may be NULL */
    void *user;
} PruneOptions;

/*
 * Appends to `log`. Refuses a model with a cycle, an undefined value or unreadable weights, and a
 * name that is no pass. After a failure the model may be half rewritten: only free it.
 */
Status model_prune(Model *model, const PruneOptions *options, ChangeLog *log, Error *error);

/* The passes that can be chosen or skipped, in the order in which they run. NULL past the end. */
const Pass *prune_pass_at(size_t index);

#endif

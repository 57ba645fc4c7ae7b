/* Rewrites of a working copy, whose changes nobody is told of. */
#ifndef PASSES_QUIET_H
#define PASSES_QUIET_H

#include "passes/prune.h"

/* `opset` is as in a PassContext. */
Status pass_run_quietly(Model *model, const Pass *pass, int64_t opset, Error *error);
Status model_prune_quietly(Model *model, const PruneOptions *options, Error *error);

/* Only what stops a runtime from running it: order, names, stamps, and nodes that it refuses. */
Status model_make_loadable(Model *model, Error *error);

#endif

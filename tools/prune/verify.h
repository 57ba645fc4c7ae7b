/* --verify: running the model as it was and as it is. */
#ifndef TOOLS_PRUNE_VERIFY_H
#define TOOLS_PRUNE_VERIFY_H

#include "tools/cli/outputs.h"
#include "tools/prune/summary.h"

/* Compares `after` with the pipeline's reference, and notes the result in the summary. */
Status verify_pruning(Summary *summary, const Outputs *outputs, const Model *after, Error *error);

#endif

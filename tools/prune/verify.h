/* --verify: running the model as it was and as it is. */
#ifndef TOOLS_PRUNE_VERIFY_H
#define TOOLS_PRUNE_VERIFY_H

#include "tools/cli/outputs.h"
#include "tools/prune/summary.h"

/*
 * Compares the model with the pipeline's reference, and notes the result in the summary. Unless the
 * user asked for this, an original that cannot be run here gets only a warning.
 */
Status verify_pruning(Summary *summary, const Outputs *outputs, Error *error);

#endif

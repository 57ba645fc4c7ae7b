/* --verify: running the model as it was and as it is. */
#ifndef TOOLS_PRUNE_VERIFY_H
#define TOOLS_PRUNE_VERIFY_H

#include "tools/prune/summary.h"

/* Compares `after` with the pipeline's reference, and notes the result in the summary. */
Status verify_pruning(Summary *summary, Command *command, const Model *after, Error *error);

#endif

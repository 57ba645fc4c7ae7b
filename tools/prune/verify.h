/* --verify: running the model as it was and as it is. */
#ifndef TOOLS_PRUNE_VERIFY_H
#define TOOLS_PRUNE_VERIFY_H

#include "tools/prune/settings.h"

/* Appends a line with the verdict. `before` is freed of what only stops it loading. */
Status verify_pruning(bool *agree, Text *text, Command *command, const Settings *settings,
                      Model *before, const Model *after, Error *error);

#endif

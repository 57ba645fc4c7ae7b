/* What the command line of onnx-prune asks for. */
#ifndef TOOLS_PRUNE_SETTINGS_H
#define TOOLS_PRUNE_SETTINGS_H

#include "passes/prune.h"
#include "tools/cli/data_options.h"
#include "tools/cli/runtime_options.h"
#include "tools/cli/sizes.h"

typedef struct {
    const char *output, *exclusions;
    bool dry_run, verbose, verify, list_passes;
    size_t opset;
    StringList from, to;
    PruneOptions prune;
    SizeOptions sizes;
    DataOptions data;
    RuntimeOptions runtime;
} Settings;

#endif

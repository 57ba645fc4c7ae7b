/* What the command line of onnx-prune asks for. */
#ifndef TOOLS_PRUNE_SETTINGS_H
#define TOOLS_PRUNE_SETTINGS_H

#include "passes/pipeline.h"
#include "tools/cli/data_options.h"
#include "tools/cli/runtime_options.h"
#include "tools/cli/sizes.h"

typedef struct {
    const char *output, *exclusions, *decoder;
    Format format;
    bool dry_run, verbose, verify, skips_verifying, list_passes, takes_pixels;
    size_t opset;
    PipelineOptions pipeline;
    DataOptions data;
    RuntimeOptions runtime;
} Settings;

#endif

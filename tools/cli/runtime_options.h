/* How models are run: --runtime, --threads and --provider. */
#ifndef TOOLS_CLI_RUNTIME_OPTIONS_H
#define TOOLS_CLI_RUNTIME_OPTIONS_H

#include "tools/cli/options.h"

typedef struct {
    const char *library;
    size_t threads; /* 0 is one for each core */
    const char *provider;
} RuntimeOptions;

extern const Option runtime_options[];

#endif

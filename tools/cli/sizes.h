/* --input and --dim, which fill a SizeOptions. */
#ifndef TOOLS_CLI_SIZES_H
#define TOOLS_CLI_SIZES_H

#include "passes/prepare/sizes.h"
#include "tools/cli/options.h"

extern const Option size_options[];

#endif

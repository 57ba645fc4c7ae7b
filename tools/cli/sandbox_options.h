/* What onnx-run and onnx-reduce share: --timeout, and a Sandbox from the options. */
#ifndef TOOLS_CLI_SANDBOX_OPTIONS_H
#define TOOLS_CLI_SANDBOX_OPTIONS_H

#include "debug/isolation.h"
#include "tools/cli/runtime_options.h"

enum { USUAL_RUN_SECONDS = 60 };

OptionParser option_seconds; /* double, above 0 */

/* `seconds` is 0 where no limit was given. Free `sandbox->runtime` whatever the outcome. */
Status sandbox_open(Sandbox *sandbox, const RuntimeOptions *options, double seconds, Error *error);

#endif

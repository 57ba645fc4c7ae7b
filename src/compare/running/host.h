/* Allowing for a processor whose integer kernels saturate on weights made for another. */
#ifndef COMPARE_RUNNING_HOST_H
#define COMPARE_RUNNING_HOST_H

#include "compare/running/runner.h"
#include "target/targets.h"

/*
 * If a model for `target`, which may be NULL, would be blamed for this processor, turns the setup's
 * optimizer off and returns a printable note that says so. Otherwise NULL.
 */
const char *host_allow_for(RunSetup *setup, Arena *arena, const Target *target);

/* The one that onnx-quant recorded, or NULL. */
const Target *model_recorded_target(const Model *model);

/* Whether this processor could saturate on a model that another tool quantized. */
bool host_may_be_at_fault(const RunSetup *setup, const Model *model);

#endif

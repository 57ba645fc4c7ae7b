/* Whether a default session, with the runtime's optimizer, computes what a model says. */
#ifndef COMPARE_RUNNING_DEFAULT_SESSION_H
#define COMPARE_RUNNING_DEFAULT_SESSION_H

#include "compare/equality/agreement.h"
#include "compare/running/runner.h"

/*
 * Holds one against `plain`, an unoptimized runner, on a few samples. `fault` is NULL, or printable
 * and completes "a default session ...". `rounding` is that of the runner's model, or of
 * its decoder if it has one.
 */
Status default_session_fault(const char **fault, Arena *arena, const RunSetup *setup,
                             const Runner *plain, const RoundingLimit *rounding, Error *error);

#endif

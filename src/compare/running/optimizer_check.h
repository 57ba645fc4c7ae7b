/* Whether a run shows what a model computes: the optimizer gets some wrong, and some draw lots. */
#ifndef COMPARE_RUNNING_OPTIMIZER_CHECK_H
#define COMPARE_RUNNING_OPTIMIZER_CHECK_H

#include "compare/running/preview.h"

/*
 * Opens and previews a runner that computes what the model says: a default session, unless that
 * fails or disagrees with an unoptimized one on the first sample. Close both whatever the outcome.
 */
Status runner_open_faithful(Runner *runner, Preview *preview, bool *is_unoptimized,
                            const RunSetup *setup, const Model *model, Error *error);

/* Whether the model's output is what it was, but for the rounding of other kernels. */
bool optimizer_keeps_output(Arena *scratch, const Model *model, const Tensor *plain,
                            const Tensor *optimized);

/* Whether a previewed runner's model draws random numbers that change its outputs. */
Status runner_is_random(bool *is_random, const Runner *runner, const RunSetup *setup, Error *error);

#endif

/* ONNX Runtime's optimizer gets some models wrong, which must not pass for what they compute. */
#ifndef COMPARE_OPTIMIZER_CHECK_H
#define COMPARE_OPTIMIZER_CHECK_H

#include "compare/preview.h"

/*
 * Opens and previews a runner that computes what the model says: a default session, unless that
 * fails or disagrees with an unoptimized one on the first sample. Close both whatever the outcome.
 */
Status runner_open_faithful(Runner *runner, Preview *preview, bool *is_unoptimized,
                            const RunSetup *setup, const Model *model, Error *error);

#endif

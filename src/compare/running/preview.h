/* A model's whole outputs on a few samples, from which their meaning is found. */
#ifndef COMPARE_RUNNING_PREVIEW_H
#define COMPARE_RUNNING_PREVIEW_H

#include "compare/running/runner.h"

enum { MOST_PREVIEWS = 8 };

typedef struct {
    ModelRun runs[MOST_PREVIEWS];
    Arena arenas[MOST_PREVIEWS];
} Preview;

/*
 * Sets `runner->previewed` to up to `most` of the setup's samples, evenly spread; fewer if they are
 * damaged or the outputs are large. The preview starts zeroed. Free it whatever the outcome.
 */
Status preview_run(Preview *preview, Runner *runner, const RunSetup *setup, size_t most,
                   Error *error);
void preview_free(Preview *preview);

#endif

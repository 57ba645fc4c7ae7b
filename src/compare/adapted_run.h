/* Running a model on a sample that was made for one which takes pixels, or another batch. */
#ifndef COMPARE_ADAPTED_RUN_H
#define COMPARE_ADAPTED_RUN_H

#include "passes/device/pixel_input.h"
#include "runtime/runtime.h"

/* The inputs, with the pixels of each of `images` made into the floats that `model` takes. */
TensorList pixels_normalize(Arena *arena, const Model *model, const ImageInputs *images,
                            const TensorList *inputs);

/* As session_run, for a model that takes only `batch` samples at once. The outputs are stacked. */
Status session_run_in_batches(Results *results, const Session *session, const Model *model,
                              int64_t batch, const TensorList *inputs, Error *error);

#endif

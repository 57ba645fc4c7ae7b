/* Running a model on a sample that was made for one which takes pixels, or another batch. */
#ifndef COMPARE_RUNNING_ADAPTED_RUN_H
#define COMPARE_RUNNING_ADAPTED_RUN_H

#include "data/dataset.h"
#include "passes/device/pixel_input.h"

/* The inputs, with the pixels of each of `images` made into the floats that `model` takes. */
TensorList pixels_normalize(Arena *arena, const Model *model, const ImageInputs *images,
                            const TensorList *inputs);

/* The model's fixed batch, if the sample is of pictures and has another; or 0. */
int64_t batch_unlike_pictures(const Model *model, const Sample *sample);
/* `batch` samples from `first` on. What is lacking is filled from the start. */
TensorList batch_of(Arena *arena, const TensorList *inputs, int64_t first, int64_t batch);

/* As session_run, for a model that takes only `batch` samples at once. The outputs are stacked. */
Status session_run_in_batches(Results *results, const Session *session, const Model *model,
                              int64_t batch, const TensorList *inputs, Error *error);

#endif

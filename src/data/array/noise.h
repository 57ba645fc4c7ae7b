/* Seeded random samples. */
#ifndef DATA_ARRAY_NOISE_H
#define DATA_ARRAY_NOISE_H

#include "data/inputs.h"
#include "data/options.h"
#include "runtime/runtime.h"

/* Fixes the sizes that the inputs leave open. Those of the same name come out equal. */
Status noise_choose_sizes(InputList *inputs, Arena *arena, const Model *model,
                          const ImageOptions *options, Error *error);

Status noise_make(TensorList *tensors, Arena *arena, const InputList *inputs, size_t seed,
                  Error *error);

#endif

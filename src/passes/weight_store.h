/* Where new weights go: into the model's arena, and once that is large, into scratch files. */
#ifndef PASSES_WEIGHT_STORE_H
#define PASSES_WEIGHT_STORE_H

#include "ir/model.h"

/* A zeroed store is ready for use. The model owns what it holds. */
typedef struct {
    size_t in_memory; /* bytes so far */
    Mapping *file;
    uint8_t *next;
    size_t left;
} WeightStore;

/* A copy of a sound tensor that lives as long as the model. NULL if the model's arena fails. */
const Tensor *weight_store_add(WeightStore *store, Model *model, const Tensor *tensor);

#endif

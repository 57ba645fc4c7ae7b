/* A model, and the inputs on which it may fail. */
#ifndef REDUCE_REPRODUCER_H
#define REDUCE_REPRODUCER_H

#include "runtime/runtime.h"

/* What is added to it goes in the model's arena, which its clones keep alive. */
typedef struct {
    Model *model;      /* sorted */
    TensorList inputs; /* some may be missing, where the fault needs no run */
} Reproducer;

Status reproducer_clone(Reproducer *clone, const Reproducer *reproducer, Error *error);
/* Accepts a zeroed one. */
void reproducer_free(Reproducer *reproducer);

/* Takes over those of `inputs` that its model has. */
void reproducer_take_inputs(Reproducer *reproducer, const TensorList *inputs);
/* A free size is 1. NULL for a type without a shape, or too large. */
const Tensor *tensor_zeros_of(Arena *arena, const Type *type);
/* Feeds those to each input that has no tensor. */
void reproducer_fill_inputs(Reproducer *reproducer);

/* The inputs and weights that have a tensor, in subgraphs too. */
ValueList reproducer_sources(Arena *arena, const Reproducer *reproducer);
/* What a value is fed or stores, or NULL. */
const Tensor *reproducer_tensor(const Reproducer *reproducer, const Value *value);
void reproducer_set_tensor(Reproducer *reproducer, Value *value, const Tensor *tensor);

/* Whether a source holds sizes, axes or the like, rather than data or what was learned. */
bool reproducer_is_setting(const Reproducer *reproducer, const Value *value);

/* Those in subgraphs too. */
size_t model_count_nodes(const Model *model);

#endif

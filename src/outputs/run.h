/* One run of a model: its outputs, and what is known of the sample without its pixels. */
#ifndef OUTPUTS_RUN_H
#define OUTPUTS_RUN_H

#include "data/dataset.h"

typedef struct {
    size_t sample;    /* its index in the dataset */
    const char *name; /* the dataset's, as are the pictures' paths */
    const Picture *pictures;
    size_t picture_count; /* 0 for arrays */
    size_t input_rank;    /* of the first input; 0 if there is none */
    const int64_t *input_dims;
    TensorList outputs;
} ModelRun;

typedef VECTOR(ModelRun) ModelRunList;

/* Borrows from both. */
ModelRun run_of(const Sample *sample, const TensorList *outputs);
/* Owns its outputs. Its pictures keep their places and sizes, and lose their pixels. */
ModelRun run_copy(Arena *arena, const ModelRun *run);

/* Of the pictures, or of the arrays that stand for them; 1 by 1 if the input is no picture. */
ImageSize run_input_size(const ModelRun *run);
/* How many pictures the input holds. */
size_t run_batch(const ModelRun *run);

/* How many of the `batch` items of an output are real: repeats fill a short batch. */
static inline size_t run_items(const ModelRun *run, size_t batch)
{
    return run->picture_count > 0 ? MIN(run->picture_count, batch) : batch;
}

#endif

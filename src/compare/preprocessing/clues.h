/* What the start of a model gives away about the pixels that it was trained on. */
#ifndef COMPARE_PREPROCESSING_CLUES_H
#define COMPARE_PREPROCESSING_CLUES_H

#include "data/dataset.h"

enum { SUBSAMPLE_SIZE = 4096 };

/* Elements from all over a tensor; the same places for the same shape. */
typedef struct {
    size_t count; /* 0 if there was no tensor of numbers */
    size_t channel_count;
    float values[SUBSAMPLE_SIZE];
    uint32_t channels[SUBSAMPLE_SIZE]; /* their places on axis 1 */
} Subsample;

/* Accepts NULL for both. With the sample, it leaves out the places that show only padding. */
void subsample_take(Subsample *subsample, const Tensor *tensor, const Sample *sample);

/* In decibels, from subsamples of the layer's output: 0 if nothing is amiss or known. */
double first_layer_misfit(Arena *arena, const Node *layer, const Subsample *subsamples,
                          size_t count);

/* If the graph normalizes this input by itself, the value that it takes for white; otherwise 0. */
double white_expected_by_graph(const Value *input);

#endif

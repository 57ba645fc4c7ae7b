/* Rounding weights to float16. */
#ifndef QUANT_WEIGHTS_HALVES_H
#define QUANT_WEIGHTS_HALVES_H

#include "quant/plan/layer.h"

/* Each value to the nearest. NULL when the arena fails. */
Tensor *tensor_to_half(Arena *arena, const Tensor *single);

/*
 * Rounding shifts the mean of each output, and a float16 bias is too coarse to undo that: it adds
 * as much itself. So a few weights, nearly halfway at best, are rounded the other way until the
 * shift is gone. `half` holds the layer's weights, each at the nearest.
 */
void half_cancel_shift(Tensor *half, const Layer *layer, const Moments *moments);

#endif

/* Rounding weights to int8, for every form. */
#ifndef QUANT_WEIGHTS_WEIGHTS_H
#define QUANT_WEIGHTS_WEIGHTS_H

#include "quant/weights/feedback.h"

typedef struct {
    LayerInput input;
    const float *output_factors; /* or NULL */
    bool per_channel;
    Pairing pairing;
    bool compensates, corrects_bias; /* both need the input's moments */
} Rounding;

typedef struct {
    Tensor *integers; /* with zero point 0 */
    Tensor *scales;   /* 1-D for each channel, or 0-d; large enough for the bias to fit int32 */
    Tensor *bias;     /* float32 and 1-D; NULL when the layer's own, or its lack of one, stands */
} RoundedLayer;

/* The tensors are made in `arena`. False, failing the arena, when memory runs out. */
bool layer_round(RoundedLayer *rounded, Arena *arena, const Layer *layer, const Rounding *rounding);

/* For a layer that stays float: its weights and its bias with only the factors applied. */
Tensor *layer_scaled_weight(Arena *arena, const Layer *layer, const float *input_factors,
                            const float *output_factors);
Tensor *layer_scaled_bias(Arena *arena, const Layer *layer, const float *output_factors);

#endif

/*
 * How a weight's rounding error is made up for by the weights that are rounded after it.
 *
 * Where two inputs rise and fall together, opposite errors in their weights cancel. With H the
 * inputs' covariance, factored as L'DL, the error of a row is least when each weight first takes
 * on the earlier errors, weighed by its row of L. H is taken to be the product of a part between
 * channels and a part between the taps of a kernel, which keeps both small. The channels that vary
 * most are rounded first, while most others are left to make up for them.
 */
#ifndef QUANT_WEIGHTS_FEEDBACK_H
#define QUANT_WEIGHTS_FEEDBACK_H

#include "quant/plan/layer.h"

/* What a layer reads. */
typedef struct {
    const Moments *moments; /* of the unscaled channels, or NULL */
    const float *factors;   /* by which each is stored larger, or NULL */
    float step;             /* 0 when it is not rounded, or only at run time */
} LayerInput;

typedef struct {
    size_t *order;   /* the input channel of each turn; channels trade places within a block */
    float *channels; /* MOMENT_BLOCK for each turn, from the start of its block */
    float *taps;     /* likewise for each tap; NULL when taps do not make up for each other */
} Feedback;

/* The first channel of the same group and the same block of moments. */
static inline size_t block_start(const Layer *layer, size_t channel)
{
    return MAX(channel - channel % layer->depth, channel - channel % MOMENT_BLOCK);
}

static inline size_t channel_in_turn(const Feedback *feedback, size_t turn)
{
    return feedback->order ? feedback->order[turn] : turn;
}

/* `centred` when the bias makes up for the inputs' means. Incomplete if the arena fails. */
Feedback feedback_new(Arena *arena, const Layer *layer, const LayerInput *input, bool centred);

#endif

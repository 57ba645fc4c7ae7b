/* A weighted node, seen as something that can take over a scale and a shift of its channels. */
#ifndef PASSES_SIMPLIFY_LINEAR_LAYER_H
#define PASSES_SIMPLIFY_LINEAR_LAYER_H

#include "passes/pass.h"
#include "passes/scaling.h"

typedef struct {
    Node *node;
    const Tensor *weight, *bias; /* the bias may be NULL */
    ChannelLayout layout;        /* of the weight */
    size_t channels;
    size_t rank, channel_axis; /* of its output */
    bool takes_bias;           /* a MatMul does only where it can become a Gemm */
} LinearLayer;

/* Whether that input comes from a layer with float constants that nothing else listens to. */
bool linear_layer_find(LinearLayer *layer, const Facts *facts, const Node *reader, size_t index);

/*
 * Makes the layer compute `output * scale + shift` in place of `reader`, which is removed. Each has
 * an item a channel, or is NULL. False, with nothing changed, if the results would not be finite or
 * a large weight would have to be stored twice.
 */
bool linear_layer_absorb(PassContext *context, const LinearLayer *layer, Node *reader,
                         const double *scale, const double *shift);

#endif

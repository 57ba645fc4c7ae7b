/* Each rewrite is offered every node, and leaves those that it does not know. */
#ifndef QUANT_ORT_REWRITES_H
#define QUANT_ORT_REWRITES_H

#include "ir/build.h"
#include "quant/plan/recipe.h"

typedef struct {
    const Recipe *recipe;
    const Facts *facts; /* of the subject */
    Model *model;
    const Node *node; /* of the subject */
    Node *twin;       /* in the model, to be edited */
    Builder builder;  /* before the twin */
} Site;

void keep_bias_apart(const Site *site);
void project_by_matmul(const Site *site);
void spell_out_softmax(const Site *site);
void upsample_by_tiling(const Site *site);

/* The runtime's integer kernels work channels-last. It cancels its own Transposes against these. */
Value *build_channels_last(const Builder *builder, Value *value, size_t rank);
/* Moves the last `channel_axes` axes to just after the batch, into `output`. */
void build_channels_first(const Builder *builder, Value *output, Value *value, size_t rank,
                          size_t channel_axes);

#endif

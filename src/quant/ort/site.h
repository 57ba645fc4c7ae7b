/* Where a rewrite works. Each is offered every node, and leaves those that it does not know. */
#ifndef QUANT_ORT_SITE_H
#define QUANT_ORT_SITE_H

#include "ir/build.h"
#include "quant/plan/recipe.h"

typedef struct {
    const Recipe *recipe;
    const Facts *facts; /* of the prepared model */
    Model *model;
    const Node *node; /* of the prepared model */
    Node *copy;       /* in the model, to be edited */
    Builder builder;  /* before the copy */
} Site;

/* The prepared model's node that this one copies; NULL for one that the writer added. */
static inline const Node *original_of(const Recipe *recipe, const Node *copy)
{
    const NodeList *nodes = &recipe->prepared->model->nodes;
    return copy->id < nodes->count ? nodes->items[copy->id] : NULL;
}

/* The runtime's integer kernels work channels-last. It cancels its own Transposes against these. */
Value *build_channels_last(const Builder *builder, Value *value, size_t rank);
/* Moves the last `channel_axes` axes to just after the batch. */
Value *build_channels_first(const Builder *builder, Value *value, size_t rank, size_t channel_axes);
/* A Reshape that declares its rank. Without one, the runtime puts no later Conv channels-last. */
Value *build_integer_map(const Site *site, const Builder *builder, Value *integers, Value *shape);
/* With the same operator, inputs and attributes, which hold no graph. Has no outputs yet. */
Node *build_like(const Builder *builder, const Node *original);
/* `heir` keeps its name and its readers, and is now made as `built` was, which goes. */
void value_take_over(Value *heir, Value *built);

#endif

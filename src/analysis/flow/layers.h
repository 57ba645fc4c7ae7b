/* Where a model's learned layers are, and where every other node lies in relation to them. */
#ifndef ANALYSIS_FLOW_LAYERS_H
#define ANALYSIS_FLOW_LAYERS_H

#include "ir/model.h"

typedef struct {
    bool is_activation; /* the contents of the model's inputs reach it */
    bool feeds_layer;   /* its contents reach a learned layer */
    bool is_softmax;    /* a Softmax's output, at most moved or rounded */
    size_t depth;       /* the most learned layers on a path to it */
    const Node *layer;  /* the last on that path, or NULL */
} Stream;

typedef struct {
    NodeList order;  /* every node after those it depends on; a subgraph's before its owner */
    Stream *streams; /* by value id */
    bool *learned;   /* by node id */
} Layers;

/* False when the arena fails. */
bool layers_find(Layers *layers, Arena *arena, const Model *model);

/* Whether the contents of any of its outputs reach a learned layer. */
bool layers_follow(const Layers *layers, const Node *node);

/* What flows into a node: its inputs, then the outputs of its subgraphs. An entry may be NULL. */
size_t node_source_count(const Node *node);
Value *node_source(const Node *node, size_t index);

#endif

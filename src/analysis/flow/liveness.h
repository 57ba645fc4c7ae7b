/* What the outputs of a model depend on, counting subgraphs. */
#ifndef ANALYSIS_FLOW_LIVENESS_H
#define ANALYSIS_FLOW_LIVENESS_H

#include "ir/model.h"

typedef struct {
    bool *nodes; /* by id; NULL if the arena fails */
    size_t node_count;
} Liveness;

/* Covers function bodies too. A live node keeps all the outputs of its subgraphs alive. */
Liveness liveness_find(Arena *arena, const Model *model);

/* What was made since counts as live, and so does everything when the arena failed. */
bool node_is_dead(const Liveness *liveness, const Node *node);

#endif

/* The place where a fault begins. */
#ifndef DEBUG_ORIGIN_H
#define DEBUG_ORIGIN_H

#include "debug/tensor_summary.h"
#include "runtime/runtime.h"

typedef struct {
    const Node *node;    /* NULL if no node is to blame */
    const Value *source; /* the model's input that was not finite to begin with, or NULL */
    bool is_traced;      /* the run was watched, so the next is known */
    /* The iteration, from 0, of each subgraph around the node, the outermost first. */
    size_t iterations[MAX_GRAPH_DEPTH];
    /* One for each of its inputs, or NULL. `sightings` counts the times it has been computed. */
    TensorSummary *inputs;
} Origin;

/* How many subgraphs lie around it. */
size_t node_depth(const Node *node);

/* The nodes whose subgraphs hold the node, the outermost first. */
NodeList origin_owners(Arena *arena, const Origin *origin);
/* Whether its subgraph runs more than once, as Loop's does and If's does not. */
bool node_iterates(const Node *owner);

/* Printable: "Sqrt 'root', in iteration 3 of Loop 'steps'" or "the input 'x'"; or NULL. */
const char *origin_words(Arena *arena, const Origin *origin);

/*
 * Those words for the NaN or infinity in a model's outputs on that sample, or NULL if it has none
 * or cannot be watched. It runs in this process, and only memory can fail it.
 */
Status non_finite_origin(const char **where, Arena *arena, Runtime *runtime, const Model *model,
                         const TensorList *inputs, Error *error);

#endif

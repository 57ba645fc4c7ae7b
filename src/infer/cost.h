/* What running a node or a model takes. */
#ifndef INFER_COST_H
#define INFER_COST_H

#include "infer/facts.h"
#include "infer/symbols.h"

/* Of a convolution, a matrix product, an Einsum or a recurrent layer, in float or on integers; 0
 * for others; NULL if not known. */
const Expr *node_multiply_adds(const Facts *facts, const Node *node);
/* The same as a number, with `free_size` for every input size that is dynamic; 0 if not known. */
double node_multiply_adds_at(const Facts *facts, const Node *node, int64_t free_size);

typedef struct {
    uint64_t parameters, parameter_bytes; /* of initializers and Constant nodes */
    double multiply_adds;
    /* The most that inputs and activations hold at once, with the nodes run in order. */
    double peak_bytes;
    /* False when something could not be counted, which makes the figure a lower bound. */
    bool has_all_multiply_adds, has_all_bytes;
} Cost;

/* With the dynamic input sizes as given. The arena is for scratch. */
Cost model_cost(Arena *arena, const Facts *facts, const Bindings *sizes);

#endif

/* What running a node or a model takes. */
#ifndef INFER_COST_H
#define INFER_COST_H

#include "infer/facts.h"

/* Of a convolution, a matrix product or their integer forms; 0 for others; NULL if not known. */
const Expr *node_multiply_adds(const Facts *facts, const Node *node);
/* The same as a number, with `free_size` for every input size that is dynamic; 0 if not known. */
double node_multiply_adds_at(const Facts *facts, const Node *node, int64_t free_size);

#endif

/* Nodes that change nothing. */
#ifndef ANALYSIS_FLOW_NO_OPS_H
#define ANALYSIS_FLOW_NO_OPS_H

#include "infer/facts.h"

/* The earlier value that the node's first output equals, or NULL. Accepts NULL. */
Value *no_op_source(const Facts *facts, const Node *node);

#endif

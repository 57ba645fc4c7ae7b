/* A Softmax, however it is written. */
#ifndef ANALYSIS_FLOW_SOFTMAX_H
#define ANALYSIS_FLOW_SOFTMAX_H

#include "ir/model.h"

/* The operator, its integer kernel, or the Div that ends one spelled out as Exp over its sum. */
bool node_ends_softmax(const Node *node);

#endif

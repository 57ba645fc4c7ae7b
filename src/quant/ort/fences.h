/* Nodes that do nothing, beside one that ONNX Runtime would otherwise rewrite wrongly. */
#ifndef QUANT_ORT_FENCES_H
#define QUANT_ORT_FENCES_H

#include "quant/forms/qdq_writer.h"

void write_fences(Writer *writer, const Node *node);
/* Returns what now makes the node's output: the fence, or else the node's clone. */
Node *write_rear_fence(Writer *writer, const Node *node);
/* Once all conversions are written: after each matrix that would otherwise lose its kernel. */
void fence_float_products(Writer *writer);

#endif

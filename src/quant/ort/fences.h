/* Nodes that do nothing, before one that ONNX Runtime would otherwise rewrite wrongly. */
#ifndef QUANT_ORT_FENCES_H
#define QUANT_ORT_FENCES_H

#include "quant/forms/qdq_writer.h"

void write_fences(Writer *writer, const Node *node);

#endif

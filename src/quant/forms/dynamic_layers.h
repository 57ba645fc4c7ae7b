/*
 * A layer becomes DynamicQuantizeLinear, MatMulInteger or ConvInteger, Cast and a Mul by the two
 * scales. That is the pattern which ONNX Runtime fuses, and the Mul makes a scale a channel free.
 * An LSTM becomes that runtime's DynamicQuantizeLSTM.
 */
#ifndef QUANT_FORMS_DYNAMIC_LAYERS_H
#define QUANT_FORMS_DYNAMIC_LAYERS_H

#include "quant/plan/recipe.h"

typedef struct {
    Model *clone;
    const Recipe *recipe;
    Node **quantizers; /* by the id of a layer's input in the clone; zeroed at first */
} DynamicWriter;

/* Replaces the node's copy. The clone's arena fails if memory runs out. */
void write_dynamic_layer(DynamicWriter *writer, const Node *node);

#endif

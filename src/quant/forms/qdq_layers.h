/* The weights and the bias of a layer in QDQ form. */
#ifndef QUANT_FORMS_QDQ_LAYERS_H
#define QUANT_FORMS_QDQ_LAYERS_H

#include "quant/forms/qdq_writer.h"

/* Gives a static layer its integer weights, or a float one the factors of its input and output. */
void write_layer(Writer *writer, const Node *node);

#endif

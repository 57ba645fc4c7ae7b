/* What the parts of recipe_write_qdq share. They tolerate NULL as the editing functions do. */
#ifndef QUANT_FORMS_QDQ_WRITER_H
#define QUANT_FORMS_QDQ_WRITER_H

#include "compare/layers/factors.h"
#include "ir/build.h"
#include "quant/plan/recipe.h"

/* The two parameters of a Q or a DQ. */
typedef struct {
    Value *step, *zero_point;
} ScaleInputs;

typedef struct {
    const Recipe *recipe;
    Model *model;
    ScaleInputs *shared; /* by the id of a scale's leader */
    ScaleInputs gate_constant, gate_input;
    FactorRecord factors;
} Writer;

/* The recipe speaks of the subject's nodes and values; these are the ones to edit. */
static inline Node *twin_node(const Writer *writer, const Node *node)
{
    return writer->model->nodes.items[node->id];
}

static inline Value *twin_value(const Writer *writer, const Value *value)
{
    return writer->model->values.items[value->id];
}

/* Gives a layer its integer weights, or a float one the factors of its input and output. */
void write_layer(Writer *writer, const Node *node);
/* Puts nodes that do nothing before one that ONNX Runtime would otherwise rewrite wrongly. */
void write_fences(Writer *writer, const Node *node);

#endif

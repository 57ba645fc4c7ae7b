/* Writing Q, DQ and integer weights. The parts tolerate NULL as the editing functions do. */
#ifndef QUANT_FORMS_QDQ_WRITER_H
#define QUANT_FORMS_QDQ_WRITER_H

#include "compare/layers/factors.h"
#include "ir/build.h"
#include "quant/plan/recipe.h"

/* The int8 weight and zero points that the gates of one width share. */
typedef struct {
    Value *ones, *zeros;
} UnitWeight;

typedef struct {
    const Recipe *recipe;
    Model *model;
    Encoding *shared; /* by the id of a scale's leader */
    Encoding gate_constant, gate_input;
    VECTOR(UnitWeight) unit_weights;
    FactorRecord factors;
} Writer;

/* The recipe speaks of the prepared model's nodes and values; these are the ones to edit. */
static inline Node *cloned_node(const Writer *writer, const Node *node)
{
    return writer->model->nodes.items[node->id];
}

static inline Value *cloned_value(const Writer *writer, const Value *value)
{
    return writer->model->values.items[value->id];
}

/* Into a clone of the prepared model, whose arena fails if memory runs out. */
void write_conversions(Model *clone, const Recipe *recipe);

#endif

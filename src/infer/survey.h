/* How much inference knows of a model's shapes, and what running it costs. */
#ifndef INFER_SURVEY_H
#define INFER_SURVEY_H

#include "infer/cost.h"
#include "infer/example.h"
#include "infer/notes.h"

/* Which nodes get a row. Empty lists let all through. */
typedef struct {
    StringList names; /* a part of a name, or a shell pattern for all of it */
    StringList operators;
} NodeFilter;

/* Every output of every node falls in one class. */
typedef enum {
    CLASS_STATIC,
    CLASS_FORMULA, /* of the inputs' sizes */
    CLASS_DATA,
    CLASS_OPEN, /* has a rank, and a size that is not known */
    CLASS_UNKNOWN,
    CLASS_COUNT
} ShapeClass;

/* A size that depends on data, and the first node whose output has it. */
typedef struct {
    const Expr *symbol;
    const Node *node;
} DataSize;

typedef struct {
    const Model *model;
    const Facts *facts;
    size_t node_count, value_count;
    size_t classes[CLASS_COUNT];
    VECTOR(DataSize) data_sizes;
    Bindings example; /* the input sizes at which the cost is given */
    Cost cost;
    NodeList rows;
} Survey;

/* Incomplete if the arena fails. */
Survey survey_model(Arena *arena, const Model *model, const Facts *facts, const NodeFilter *filter);
ShapeClass fact_shape_class(const Fact *fact);

#endif

/* All that onnx-shapes has to say about a model, and the two forms in which it says it. */
#ifndef TOOLS_SHAPES_SURVEY_H
#define TOOLS_SHAPES_SURVEY_H

#include "compare/shapes.h"
#include "infer/cost.h"
#include "infer/notes.h"

/* Which nodes get a row. Empty lists let all through. */
typedef struct {
    StringList names; /* a part of a name, or a shell pattern for all of it */
    StringList operators;
} Filter;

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
    const ShapeCheck *check; /* or NULL */
    const char *runtime_version;
} Survey;

/* Incomplete if the arena fails. */
Survey survey_model(Arena *arena, const Model *model, const Facts *facts, const Filter *filter);
ShapeClass class_of(const Fact *fact);

/* The arena is for scratch. */
void text_append_summary(Text *text, Arena *arena, const Survey *survey);
void text_append_rows(Text *text, Arena *arena, const Survey *survey);
/* Conflicts, losses, declarations at fault and the result of the check. */
void text_append_problems(Text *text, Arena *arena, const Survey *survey);
Status text_append_survey_json(Text *text, Arena *arena, const Survey *survey, Error *error);

/* These are printable. */
const char *fact_words(Arena *arena, const Fact *fact);
const char *type_words(Arena *arena, const Type *type);

#endif

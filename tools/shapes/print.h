/* The two forms in which onnx-shapes says what it found. */
#ifndef TOOLS_SHAPES_PRINT_H
#define TOOLS_SHAPES_PRINT_H

#include "compare/shapes.h"
#include "infer/survey.h"

/* What --check found, and on which runtime. */
typedef struct {
    ShapeCheck result;
    const char *runtime_version;
} CheckedRun;

/* The arena is for scratch. */
void text_append_summary(Text *text, Arena *arena, const Survey *survey);
void text_append_rows(Text *text, Arena *arena, const Survey *survey);
/* Conflicts, losses and declarations at fault. */
void text_append_problems(Text *text, Arena *arena, const Survey *survey);
void text_append_check(Text *text, Arena *arena, const Survey *survey, const CheckedRun *run);
/* `run` may be NULL. */
Status text_append_survey_json(Text *text, Arena *arena, const Survey *survey,
                               const CheckedRun *run, Error *error);

/* These are printable. */
const char *fact_words(Arena *arena, const Fact *fact);
const char *type_words(Arena *arena, const Type *type);

#endif

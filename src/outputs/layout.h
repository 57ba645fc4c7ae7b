/* A model's outputs, divided into the parts that are compared separately. */
#ifndef OUTPUTS_LAYOUT_H
#define OUTPUTS_LAYOUT_H

#include "outputs/evidence.h"
#include "outputs/head.h"
#include "outputs/raw_head.h"

typedef struct {
    size_t output;
    size_t begin, end; /* its fields */
    const char *name;  /* "" for a whole output */
    double bound;      /* if above 0, it is only the values that are expected within this of 0 */
    bool is_attribute; /* of a detector's objects */
} OutputPart;

typedef struct {
    const char *name;
    int axis;        /* of the fields, counted from the end; 0 for an output in one piece */
    size_t fields;   /* 1 for an output in one piece */
    bool spans;      /* the later axes hold fields too */
    bool is_in_head; /* it follows the head's rows */
} OutputLayout;

typedef struct Layout {
    Head head;
    const struct Layout *next; /* the same outputs as a further head reads them, or NULL */
    RawHead raw_head;          /* in outputs that no head reads */
    VECTOR(OutputLayout) outputs;
    VECTOR(OutputPart) parts; /* by output */
} Layout;

/* These borrow nothing from the model or the runs, of which there may be none. */
Status layout_find(Layout *layout, Arena *arena, const Model *model, ModelRunList runs,
                   Error *error);
Status layout_recognize(Layout *layout, Arena *arena, const Evidence *evidence, Error *error);

/* Enough to read runs by that head: it has no parts. */
Layout layout_of_head(Arena *arena, const Evidence *evidence, const Head *head);

/* For each of the layout's outputs, the place of the candidate's, or SIZE_MAX. NULL if the arena
 * fails. */
const size_t *layout_pair_outputs(Arena *arena, const Layout *layout, const Model *candidate);

/* "4:84 of axis 1" */
const char *slice_name(Arena *arena, size_t begin, size_t end, size_t rank, int axis);

#endif

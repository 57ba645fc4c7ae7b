/* The inputs that a model must be fed, as it declares them. */
#ifndef DATA_INPUTS_H
#define DATA_INPUTS_H

#include "ir/model.h"

enum { FREE_SIZE = -1 };

typedef struct {
    const char *name;
    ElementType element;
    bool has_shape;
    size_t rank;
    int64_t dims[MAX_RANK];          /* FREE_SIZE where any will do */
    const char *dim_names[MAX_RANK]; /* or NULL */
    const char *shown;               /* "float32[batch,3,640,640]" */
} Input;

typedef VECTOR(Input *) InputList;

/* Copies. Inputs that have a default are left out; one that is no numeric tensor is an error. */
Status inputs_list(InputList *inputs, Arena *arena, const Model *model, Error *error);
Input *inputs_find(const InputList *inputs, const char *name);
/* "'left', 'right'" */
const char *inputs_names(Arena *arena, const InputList *inputs);

bool input_accepts_shape(const Input *input, size_t rank, const int64_t *dims);

#endif

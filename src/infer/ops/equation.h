/* Reading the equation of an Einsum. */
#ifndef INFER_OPS_EQUATION_H
#define INFER_OPS_EQUATION_H

#include "ir/tensor.h"

enum { LABELS = 'z' + 1, ELLIPSIS = '.' };

/* One operand's labels, with ELLIPSIS standing for all three dots. */
typedef struct {
    char labels[MAX_RANK + 1];
    size_t count;
    bool has_ellipsis;
} EinsumTerm;

/* Stops at whatever cannot be part of a term. */
EinsumTerm read_term(const char **text);

#endif

/* A tensor read as rows of fields. */
#ifndef OUTPUTS_ROWS_H
#define OUTPUTS_ROWS_H

#include "ir/tensor.h"

/* A tensor seen as [outer, fields, inner], where `fields` is the size of one axis. */
typedef struct {
    size_t outer, fields, inner;
} Fold;

/* `axis` counts from the end; 0, or one that the tensor lacks, gives a single field. */
Fold fold_at(size_t rank, const int64_t *dims, int axis);

/* A readable tensor's elements, borrowed if they are aligned floats already. NULL if the arena
 * fails. */
const float *tensor_floats(Arena *arena, const Tensor *tensor);

/* Wide integers and bools, for which only equality counts. */
bool element_is_label(ElementType type);

/* One output. A row is one place on all axes but that of the fields. */
typedef struct {
    const Tensor *tensor; /* NULL if the output is absent, or no tensor of numbers */
    const float *values;
    Fold fold;
    const Tensor *labels; /* `values` before rounding, if they are labels; otherwise NULL */
} OutputRows;

/* Accepts NULL. Borrows the elements. */
OutputRows rows_of(Arena *arena, const Tensor *tensor, int axis);

static inline size_t rows_count(const OutputRows *rows)
{
    return rows->fold.outer * rows->fold.inner;
}

static inline size_t rows_index(const OutputRows *rows, size_t row, size_t field)
{
    Fold fold = rows->fold;
    return (row / fold.inner * fold.fields + field) * fold.inner + row % fold.inner;
}

static inline float rows_at(const OutputRows *rows, size_t row, size_t field)
{
    return rows->values[rows_index(rows, row, field)];
}

/* The field that is greatest in a row; -1 when none is a number. */
int64_t rows_top_field(const OutputRows *rows, size_t row);

#endif

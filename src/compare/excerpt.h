/* Some rows of one output, side by side, which stand for it when errors are summed. */
#ifndef COMPARE_EXCERPT_H
#define COMPARE_EXCERPT_H

#include "outputs/rows.h"

typedef struct {
    OutputRows kept;      /* unless whole, its tensor has only a type and a shape */
    size_t rows;          /* that are kept */
    size_t all_rows;      /* in the output; when there are more, those kept are spread evenly */
    const size_t *chosen; /* or else they are these */
    bool is_whole;        /* it borrows the output itself */
} Excerpt;

enum { MOST_KEPT_ELEMENTS = 1 << 16 };

Excerpt excerpt_whole(const OutputRows *output);
/* A copy of `rows` rows: the `chosen`, which it borrows, or if that is NULL an even choice. */
Excerpt excerpt_copy(Arena *arena, const OutputRows *output, size_t rows, const size_t *chosen);

/* The place of item `index` of `count` that are picked evenly from `all`. */
size_t spread_index(size_t index, size_t count, size_t all);

/* The output's row that row `index` of the excerpt came from. */
size_t excerpt_row(const Excerpt *excerpt, size_t index);

#endif

/* What each field of an output's rows held on the previewed samples. */
#ifndef OUTPUTS_COLUMNS_H
#define OUTPUTS_COLUMNS_H

#include "outputs/evidence.h"
#include "outputs/field.h"

/* Of the finite values in a choice of the rows. */
typedef struct {
    double least, greatest, mean;
    double falling; /* of the steps from one row to the next, the share that go down */
    bool is_whole;  /* all are integers */
} Column;

/* `count` includes this value. */
static inline void column_add(Column *column, float value, size_t count)
{
    column->least = MIN(column->least, value);
    column->greatest = MAX(column->greatest, value);
    column->mean += (value - column->mean) / (double)count;
    column->is_whole &= value == truncf(value);
}

typedef struct {
    Field all;
    OutputRows *runs;
    size_t run_count;
    size_t rows; /* in all runs; at least 1 */
    const Column *items;
} Columns;

/* These build in the tracer's arena, and say whether the output has rows of that kind. */

/* With the fields on `axis`, which counts from the end. */
bool columns_along(Columns *columns, const Evidence *evidence, size_t output, int axis);
bool columns_of_field(Columns *columns, const Evidence *evidence, Field field);
/* In whichever form gives it a row for each of `other`'s. */
bool columns_beside(Columns *columns, const Evidence *evidence, size_t output,
                    const Columns *other);

bool columns_have_same_rows(const Columns *a, const Columns *b);
/* The fields of `part` as one. */
Column columns_pool(const Columns *columns, Field part);

static inline bool column_is_probability(Column column)
{
    return column.least >= 0 && column.greatest <= MOST_PROBABILITY;
}

/*
 * The scores of classes in `part`: probabilities or logits, and whether the first or the last is a
 * background, which wins in at least `least_share` of the rows.
 */
ScoreFields columns_as_scores(const Columns *columns, Field part, double least_share);

typedef enum { OBJECTNESS_UNKNOWN, OBJECTNESS_NO, OBJECTNESS_YES } Objectness;

/* Whether the first of the scores in `part` is an objectness, rather than a class. */
Objectness columns_begin_with_objectness(const Columns *columns, Field part, ScoreScale scale);

#endif

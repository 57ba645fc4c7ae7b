/* The rows with the best scores on the previewed samples. Only these are sure to make sense. */
#ifndef OUTPUTS_FORMATS_BEST_ROWS_H
#define OUTPUTS_FORMATS_BEST_ROWS_H

#include "outputs/columns.h"
#include "outputs/reading.h"

typedef struct {
    const Reading *reading;
    size_t run;
    Detection detection;
} BestRow;

typedef VECTOR(BestRow) BestRowList;

/* Read by the head as it stands, in the tracer's arena. */
BestRowList best_rows_find(const Evidence *evidence, const Head *head);

/* One field in those rows, which leave out padding and anchors that see nothing; without any, in
 * all. */
Column best_rows_column(const BestRowList *rows, const Columns *columns, size_t field);

#endif

/* Ordering numbers, none of which is NaN. */
#ifndef BASE_SORT_H
#define BASE_SORT_H

#include <stdlib.h>

static inline int compare_reals(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The least first. */
static inline void sort_reals(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_reals);
}

#endif

/* Integer and interval arithmetic that never overflows. */
#ifndef INFER_ALGEBRA_BOUNDS_H
#define INFER_ALGEBRA_BOUNDS_H

#include "base/macros.h"

/* INT64_MIN and INT64_MAX stand for no bound. */
typedef struct {
    int64_t least, greatest;
} Bounds;

#define ANY_INTEGER ((Bounds){INT64_MIN, INT64_MAX})

/* The divisor is not 0, nor -1 under INT64_MIN. */
int64_t floor_divide(int64_t dividend, int64_t divisor);
/* Never negative; 1 if it would not fit. */
int64_t common_divisor(int64_t a, int64_t b);

Bounds bounds_add(Bounds a, Bounds b);
Bounds bounds_multiply(Bounds a, Bounds b);
/* Rounded down. */
Bounds bounds_divide(Bounds a, Bounds b);

#endif

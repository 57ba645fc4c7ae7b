/* A dot product whose order of additions is fixed, so that every build gives the same bits. */
#ifndef QUANT_CALIBRATE_DOT_H
#define QUANT_CALIBRATE_DOT_H

#include "base/macros.h"

typedef float Quad __attribute__((vector_size(16), aligned(4), may_alias));

enum { QUAD = 4, DOT_STRIDE = 4 * QUAD };

static inline float dot_product(const float *a, const float *b, size_t count)
{
    Quad first = {0}, second = {0}, third = {0}, fourth = {0};
    size_t i = 0;
    for (; i + DOT_STRIDE <= count; i += DOT_STRIDE) {
        const Quad *x = (const Quad *)(a + i), *y = (const Quad *)(b + i);
        first += x[0] * y[0];
        second += x[1] * y[1];
        third += x[2] * y[2];
        fourth += x[3] * y[3];
    }
    Quad lanes = (first + second) + (third + fourth);
    float sum = (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
    for (; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

#endif

/* A dot product whose order of additions is fixed, so that every build gives the same bits. */
#ifndef QUANT_CALIBRATE_DOT_H
#define QUANT_CALIBRATE_DOT_H

#include "base/macros.h"

typedef float Quad __attribute__((vector_size(16)));
typedef float Octet __attribute__((vector_size(32), aligned(4), may_alias));

enum { OCTET = 8, DOT_STRIDE = 2 * OCTET };

static inline float dot_product(const float *a, const float *b, size_t count)
{
    union {
        Octet whole;
        Quad halves[2];
    } first = {{0}}, second = {{0}};
    size_t i = 0;
#pragma GCC unroll 4
    for (; i + DOT_STRIDE <= count; i += DOT_STRIDE) {
        const Octet *x = (const Octet *)(a + i), *y = (const Octet *)(b + i);
        first.whole += x[0] * y[0];
        second.whole += x[1] * y[1];
    }
    Quad lanes = (first.halves[0] + first.halves[1]) + (second.halves[0] + second.halves[1]);
    float sum = (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
    for (; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

#endif

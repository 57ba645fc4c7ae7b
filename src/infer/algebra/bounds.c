#include "infer/algebra/bounds.h"

int64_t floor_divide(int64_t dividend, int64_t divisor)
{
    bool rounded_up = dividend % divisor != 0 && (dividend < 0) != (divisor < 0);
    return dividend / divisor - rounded_up;
}

static uint64_t magnitude(int64_t value)
{
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

int64_t common_divisor(int64_t a, int64_t b)
{
    uint64_t divisor = magnitude(a), rest = magnitude(b);
    while (rest != 0) {
        uint64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return divisor > INT64_MAX ? 1 : (int64_t)divisor;
}

static int64_t add_limits(int64_t a, int64_t b, int64_t none)
{
    int64_t sum;
    if (a == none || b == none || __builtin_add_overflow(a, b, &sum))
        return none;
    return sum;
}

Bounds bounds_add(Bounds a, Bounds b)
{
    return (Bounds){add_limits(a.least, b.least, INT64_MIN),
                    add_limits(a.greatest, b.greatest, INT64_MAX)};
}

static bool is_limit(int64_t value)
{
    return value != INT64_MIN && value != INT64_MAX;
}

static int64_t multiply_limits(int64_t a, int64_t b)
{
    if (a == 0 || b == 0)
        return 0;
    int64_t product;
    if (is_limit(a) && is_limit(b) && !__builtin_mul_overflow(a, b, &product))
        return product;
    return (a < 0) == (b < 0) ? INT64_MAX : INT64_MIN;
}

Bounds bounds_multiply(Bounds a, Bounds b)
{
    const int64_t corners[] = {
        multiply_limits(a.least, b.least),
        multiply_limits(a.least, b.greatest),
        multiply_limits(a.greatest, b.least),
        multiply_limits(a.greatest, b.greatest),
    };
    /* Starting inside the range keeps a saturated corner from being read as an exact bound. */
    Bounds product = {INT64_MAX - 1, INT64_MIN + 2};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        product.least = MIN(product.least, corners[i]);
        product.greatest = MAX(product.greatest, corners[i]);
    }
    return product;
}

Bounds bounds_divide(Bounds a, Bounds b)
{
    if (b.least < 0 || b.greatest < 1)
        return ANY_INTEGER;
    /* A run that divides by 0 has no result to bound. */
    int64_t smallest = MAX(b.least, 1);
    Bounds quotient = ANY_INTEGER;
    if (a.least != INT64_MIN)
        quotient.least = floor_divide(a.least, a.least < 0 ? smallest : b.greatest);
    if (a.greatest != INT64_MAX)
        quotient.greatest = floor_divide(a.greatest, a.greatest < 0 ? b.greatest : smallest);
    return quotient;
}

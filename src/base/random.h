/* Seeded pseudo-random numbers (SplitMix64), the same on every machine. */
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <math.h>
#include <stdint.h>

typedef struct {
    uint64_t state; /* the seed */
} Random;

#define RANDOM_STEP 0x9E3779B97F4A7C15U

static inline uint64_t random_bits(Random *random)
{
    uint64_t bits = random->state += RANDOM_STEP;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

/* What random_bits gives after so many earlier calls. */
static inline uint64_t random_at(uint64_t seed, uint64_t earlier)
{
    return random_bits(&(Random){seed + earlier * RANDOM_STEP});
}

/* From `low` to `high`, both included. */
static inline int64_t random_between(Random *random, int64_t low, int64_t high)
{
    return low + (int64_t)(random_bits(random) % (uint64_t)(high - low + 1));
}

/* From 0 up to, but not including, 1. */
static inline double random_unit(Random *random)
{
    return (double)(random_bits(random) >> 11) * 0x1p-53;
}

static inline double random_normal(Random *random)
{
    double radius = sqrt(-2 * log(1 - random_unit(random)));
    return radius * cos(2 * M_PI * random_unit(random));
}

#endif

#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include <time.h>

/* From an arbitrary start; never set back. */
static inline double clock_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

#endif

/* Interval arithmetic. A result is no more certain than its operands, and never holds NaN. */
#ifndef ANALYSIS_VALUES_RANGES_INTERVAL_H
#define ANALYSIS_VALUES_RANGES_INTERVAL_H

#include "analysis/values/ranges.h"

/* The guess for an input or for the output of a learned layer. */
#define TYPICAL_INTERVAL                                                                           \
    {                                                                                              \
        -4, 4, CERTAINTY_GUESSED                                                                   \
    }

typedef Interval IntervalOperation(Interval a, Interval b);

IntervalOperation interval_hull;
IntervalOperation interval_sum;
IntervalOperation interval_difference;
IntervalOperation interval_product;
IntervalOperation interval_quotient;
IntervalOperation interval_whole_quotient;
IntervalOperation interval_modulo;
IntervalOperation interval_power;
IntervalOperation interval_min;
IntervalOperation interval_max;

Interval interval_negate(Interval a);
Interval interval_absolute(Interval a);
Interval interval_rectify(Interval a);
Interval interval_exponential(Interval a);
Interval interval_root(Interval a);
/* Holds the result however it is rounded to an integer. */
Interval interval_round(Interval a);
Interval interval_clip(Interval a, Interval limits);

#endif

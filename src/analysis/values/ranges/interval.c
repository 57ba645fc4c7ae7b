#include "analysis/values/ranges/interval.h"

#include <math.h>

/* Exponents that a network learns are smaller than its other activations. */
static const double typical_exponent = 2;
/* Limits this many times wider than a guess are a safeguard, and say little about the values. */
static const double loosest_useful_limits = 4;

static Interval between(double a, double b, Certainty certainty)
{
    if (isnan(a) || isnan(b))
        return (Interval)TYPICAL_INTERVAL;
    return (Interval){fmin(a, b), fmax(a, b), certainty};
}

static Certainty weaker(Interval a, Interval b)
{
    return MIN(a.certainty, b.certainty);
}

static bool both_guessed(Interval a, Interval b)
{
    return a.certainty == CERTAINTY_GUESSED && b.certainty == CERTAINTY_GUESSED;
}

static bool holds_zero(Interval a)
{
    return a.low <= 0 && a.high >= 0;
}

double interval_span(Interval interval)
{
    return fmax(interval.high, 0) - fmin(interval.low, 0);
}

void text_append_interval(Text *text, Interval interval)
{
    /* Adding 0 turns -0 into 0. */
    text_printf(text, "%s%.4g to %.4g", interval.certainty == CERTAINTY_PROVEN ? "" : "about ",
                interval.low + 0, interval.high + 0);
}

Interval interval_hull(Interval a, Interval b)
{
    return between(fmin(a.low, b.low), fmax(a.high, b.high), weaker(a, b));
}

/* Worst cases of guesses do not add up, or a deep residual network would seem to explode. */
Interval interval_sum(Interval a, Interval b)
{
    if (both_guessed(a, b))
        return interval_hull(a, b);
    return between(a.low + b.low, a.high + b.high, weaker(a, b));
}

Interval interval_negate(Interval a)
{
    return between(-a.high, -a.low, a.certainty);
}

Interval interval_difference(Interval a, Interval b)
{
    return interval_sum(a, interval_negate(b));
}

Interval interval_product(Interval a, Interval b)
{
    if (both_guessed(a, b))
        return interval_hull(a, b);
    return interval_hull(between(a.low * b.low, a.low * b.high, weaker(a, b)),
                         between(a.high * b.low, a.high * b.high, weaker(a, b)));
}

Interval interval_quotient(Interval a, Interval b)
{
    /* A divisor that varies widely mostly normalizes, and its least value is only a guard. */
    if (holds_zero(b) || b.certainty == CERTAINTY_GUESSED)
        return (Interval)TYPICAL_INTERVAL;
    return interval_product(a, between(1 / b.low, 1 / b.high, b.certainty));
}

Interval interval_round(Interval a)
{
    return between(floor(a.low), ceil(a.high), a.certainty);
}

Interval interval_whole_quotient(Interval a, Interval b)
{
    return interval_round(interval_quotient(a, b));
}

Interval interval_absolute(Interval a)
{
    Interval ends = between(fabs(a.low), fabs(a.high), a.certainty);
    return between(holds_zero(a) ? 0 : ends.low, ends.high, a.certainty);
}

Interval interval_modulo(Interval a, Interval b)
{
    double most = interval_absolute(b).high;
    return between(a.low >= 0 && b.low >= 0 ? 0 : -most, most, weaker(a, b));
}

Interval interval_power(Interval a, Interval b)
{
    if (b.low != b.high || b.low <= 0 || weaker(a, b) == CERTAINTY_GUESSED)
        return (Interval)TYPICAL_INTERVAL;
    if (fmod(b.low, 2) == 0)
        a = interval_absolute(a);
    return between(pow(a.low, b.low), pow(a.high, b.low), weaker(a, b));
}

Interval interval_min(Interval a, Interval b)
{
    return between(fmin(a.low, b.low), fmin(a.high, b.high), weaker(a, b));
}

Interval interval_max(Interval a, Interval b)
{
    return between(fmax(a.low, b.low), fmax(a.high, b.high), weaker(a, b));
}

Interval interval_rectify(Interval a)
{
    return interval_max(a, (Interval){0, 0, CERTAINTY_PROVEN});
}

Interval interval_exponential(Interval a)
{
    if (a.certainty == CERTAINTY_GUESSED)
        return between(0, exp(typical_exponent), a.certainty);
    return between(exp(a.low), exp(a.high), a.certainty);
}

Interval interval_root(Interval a)
{
    a = interval_rectify(a);
    return between(sqrt(a.low), sqrt(a.high), a.certainty);
}

Interval interval_clip(Interval a, Interval limits)
{
    if (a.certainty < limits.certainty &&
        interval_span(limits) <= loosest_useful_limits * interval_span(a))
        return limits;
    return between(fmin(fmax(a.low, limits.low), limits.high),
                   fmin(fmax(a.high, limits.low), limits.high), weaker(a, limits));
}

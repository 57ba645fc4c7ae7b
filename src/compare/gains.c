#include "compare/gains.h"

/* The least that rounds to 1.1. */
static const double least_factor = 1.05;

SpeedChange speed_change(const Latency *latency)
{
    if (latency->speedup > least_factor && latency->low > 1)
        return SPEED_FASTER;
    return latency->speedup < 1 / least_factor && latency->high < 1 ? SPEED_SLOWER : SPEED_UNCLEAR;
}

const char *speed_words(Arena *arena, const Latency *latency)
{
    SpeedChange change = speed_change(latency);
    if (change == SPEED_UNCLEAR)
        return "no clear change";
    return change == SPEED_FASTER ? arena_printf(arena, "%.1fx faster", latency->speedup)
                                  : arena_printf(arena, "%.1fx slower", 1 / latency->speedup);
}

const char *spread_words(Arena *arena, const Latency *latency)
{
    SpeedChange change = speed_change(latency);
    if (change == SPEED_SLOWER)
        return arena_printf(arena, "%.1fx to %.1fx", 1 / latency->high, 1 / latency->low);
    return arena_printf(arena, "%.1fx to %.1fx%s", latency->low, latency->high,
                        change == SPEED_UNCLEAR ? " as fast" : "");
}

const char *duration_words(Arena *arena, double seconds)
{
    double milliseconds = 1000 * seconds;
    return arena_printf(arena, milliseconds < 100 ? "%.3g ms" : "%.0f ms", milliseconds);
}

const char *size_words(Arena *arena, uint64_t before, uint64_t after)
{
    double factor = (double)MAX(before, 1) / (double)MAX(after, 1);
    if (factor > least_factor)
        return arena_printf(arena, "%.1fx smaller", factor);
    return factor < 1 / least_factor ? arena_printf(arena, "%.1fx larger", 1 / factor)
                                     : "about as large";
}

/* What a candidate gains in size and speed, in plain words. */
#ifndef COMPARE_GAINS_H
#define COMPARE_GAINS_H

#include "compare/latency.h"

typedef enum { SPEED_UNCLEAR, SPEED_FASTER, SPEED_SLOWER } SpeedChange;

/* Unclear if the change is slight, or if the spread reaches to the other side. */
SpeedChange speed_change(const Latency *latency);
/* "1.6x faster", "1.2x slower" or "no clear change". */
const char *speed_words(Arena *arena, const Latency *latency);
/* "1.5x to 1.7x", in the direction of those words. */
const char *spread_words(Arena *arena, const Latency *latency);
/* "84.1 ms" */
const char *duration_words(Arena *arena, double seconds);

/* "3.1x smaller", "1.2x larger" or "about as large". */
const char *size_words(Arena *arena, uint64_t before, uint64_t after);

#endif

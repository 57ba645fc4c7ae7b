#include "html/measures.h"

#include <math.h>

#include "compare/gains.h"

const char *page_decibels(Page *page, double decibels)
{
    return isinf(decibels) && decibels > 0 ? "exact" : page_format(page, "%.1f dB", decibels);
}

void page_add_gains(Page *page, uint64_t bytes_before, uint64_t bytes_after, const Latency *latency)
{
    Arena *arena = &page->arena;
    page_add_figure(page, "Size", size_words(arena, bytes_before, bytes_after),
                    page_format(page, "%s, from %s", page_size(page, bytes_after),
                                page_size(page, bytes_before)));
    if (latency->speedup > 0)
        page_add_figure(page, "Speed on this CPU", speed_words(arena, latency),
                        page_format(page, "%s, from %s; the spread is %s",
                                    duration_words(arena, latency->seconds[CANDIDATE]),
                                    duration_words(arena, latency->seconds[REFERENCE]),
                                    spread_words(arena, latency)));
}

void page_add_warnings(Page *page, const StringList *warnings)
{
    for (size_t i = 0; i < warnings->count; i++)
        page_add(page, "<p class='finding warning'><span class='badge'>warning</span> {}</p>\n",
                 warnings->items[i]);
}

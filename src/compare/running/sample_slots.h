/* A slot for each sample of a dataset, which the workers fill, each from an arena of its own. */
#ifndef COMPARE_RUNNING_SAMPLE_SLOTS_H
#define COMPARE_RUNNING_SAMPLE_SLOTS_H

#include "base/memory.h"
#include "compare/running/runner.h"

typedef struct {
    void *items; /* zeroed */
    size_t count;
    Arena *arenas;
    size_t workers;
} SampleSlots;

/* Free them whatever the outcome. */
static inline Status sample_slots_new(SampleSlots *slots, const RunSetup *setup, size_t item_size,
                                      Error *error)
{
    slots->count = dataset_count(setup->samples.dataset);
    slots->items = memory_new(slots->count, item_size);
    slots->workers = workers_count(&setup->workers, slots->count);
    slots->arenas = memory_new(slots->workers, sizeof(Arena));
    return slots->items && slots->arenas ? STATUS_OK : fail_memory(error);
}

static inline void sample_slots_free(SampleSlots *slots)
{
    for (size_t i = 0; slots->arenas && i < slots->workers; i++)
        arena_free(&slots->arenas[i]);
    memory_free(slots->arenas);
    memory_free(slots->items);
    *slots = (SampleSlots){0};
}

#endif

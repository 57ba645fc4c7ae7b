/* A slot for each sample of a dataset, which the workers fill, each from an arena of its own. */
#ifndef COMPARE_SHELF_H
#define COMPARE_SHELF_H

#include "base/memory.h"
#include "compare/bench.h"

typedef struct {
    void *slots; /* zeroed */
    size_t count;
    Arena *arenas;
    size_t workers;
} Shelf;

/* Free it whatever the outcome. */
static inline Status shelf_new(Shelf *shelf, const Bench *bench, size_t slot_size, Error *error)
{
    shelf->count = dataset_count(bench->samples.dataset);
    shelf->slots = memory_new(shelf->count, slot_size);
    shelf->workers = workers_count(&bench->workers, bench->samples.count);
    shelf->arenas = memory_new(shelf->workers, sizeof(Arena));
    return shelf->slots && shelf->arenas ? STATUS_OK : fail_memory(error);
}

static inline void shelf_free(Shelf *shelf)
{
    for (size_t i = 0; shelf->arenas && i < shelf->workers; i++)
        arena_free(&shelf->arenas[i]);
    memory_free(shelf->arenas);
    memory_free(shelf->slots);
}

#endif

/* Growable arrays in an arena. A zeroed vector is empty. Growing moves the items. */
#ifndef BASE_VECTOR_H
#define BASE_VECTOR_H

#include "base/arena.h"

#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Appends the item. Out of memory, it leaves the vector as it was and the arena failed. */
#define VECTOR_PUSH(arena, vector, ...)                                                            \
    do {                                                                                           \
        __typeof__(*(vector)->items) item_ = (__VA_ARGS__);                                        \
        (vector)->items = vector_make_room((arena), (vector)->items, (vector)->count,              \
                                           &(vector)->capacity, sizeof item_);                     \
        if ((vector)->count < (vector)->capacity)                                                  \
            (vector)->items[(vector)->count++] = item_;                                            \
    } while (0)

/* Keeps the order of the other items. */
#define VECTOR_REMOVE(vector, index)                                                               \
    vector_close_gap((vector)->items, &(vector)->count, (index), sizeof *(vector)->items)

typedef VECTOR(const char *) StringList;

static inline void *vector_make_room(Arena *arena, void *items, size_t count, size_t *capacity,
                                     size_t item_size)
{
    if (count < *capacity)
        return items;
    size_t larger = MAX(2 * count, 2);
    void *grown = arena_alloc(arena, larger, item_size);
    if (!grown)
        return items;
    if (count > 0)
        memcpy(grown, items, count * item_size);
    *capacity = larger;
    return grown;
}

static inline void vector_close_gap(void *items, size_t *count, size_t index, size_t item_size)
{
    uint8_t *gap = (uint8_t *)items + index * item_size;
    *count -= 1;
    memmove(gap, gap + item_size, (*count - index) * item_size);
}

#endif

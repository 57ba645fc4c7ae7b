/*
 * Memory that is released in one call. A zeroed Arena is ready for use.
 *
 * A refused request returns NULL and marks the arena as failed for good. Code that builds in an
 * arena therefore only has to survive the NULL; its caller asks arena_status once, at the end.
 */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdarg.h>

#include "base/error.h"

typedef struct ArenaChunk ArenaChunk;

typedef struct {
    ArenaChunk *chunks;
    uint8_t *next;
    size_t left;
    size_t total;
    bool failed;
} Arena;

#define ARENA_NEW(arena, type) ((type *)arena_alloc((arena), 1, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc((arena), (count), sizeof(type)))

/* Zeroed, and aligned for any integer, pointer or double. A count of 0 succeeds. */
void *arena_alloc(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);

/* On failure these return "", never NULL. */
const char *arena_strdup(Arena *arena, const char *string);
const char *arena_strndup(Arena *arena, const char *string, size_t length);
const char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
const char *arena_vprintf(Arena *arena, const char *format, va_list arguments);

static inline Status arena_status(const Arena *arena, Error *error)
{
    return arena->failed ? fail_memory(error) : STATUS_OK;
}

/* Leaves the arena empty and ready for use. */
void arena_free(Arena *arena);

#endif

#include "base/arena.h"

#include <stdio.h>

#include "base/memory.h"
#include "base/seam.h"

enum { ALIGNMENT = 8, FIRST_CHUNK_SIZE = 2048 };

struct ArenaChunk {
    ArenaChunk *previous;
    _Alignas(16) uint8_t bytes[];
};

static uint8_t *add_chunk(Arena *arena, size_t size)
{
    ArenaChunk *chunk = memory_resize(NULL, 1, sizeof *chunk + size);
    if (!chunk) {
        arena->failed = true;
        return NULL;
    }
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    arena->total += size;
    return chunk->bytes;
}

static void *reserve(Arena *arena, size_t count, size_t item_size)
{
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > PTRDIFF_MAX / 2) {
        arena->failed = true;
        return NULL;
    }
    size_t padded = (MAX(size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (padded > arena->left) {
        size_t chunk_size = MIN(MAX(arena->total, FIRST_CHUNK_SIZE), seam_arena_chunk_size());
        if (padded > chunk_size / 4)
            return add_chunk(arena, size);
        uint8_t *bytes = add_chunk(arena, chunk_size);
        if (!bytes)
            return NULL;
        arena->next = bytes;
        arena->left = chunk_size;
    }
    void *block = arena->next;
    arena->next += padded;
    arena->left -= padded;
    return block;
}

void *arena_alloc(Arena *arena, size_t count, size_t size)
{
    void *block = reserve(arena, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size)
{
    void *block = reserve(arena, count, size);
    if (block && count > 0)
        memcpy(block, items, count * size);
    return block;
}

const char *arena_strndup(Arena *arena, const char *string, size_t length)
{
    char *copy = reserve(arena, length + 1, 1);
    if (!copy)
        return "";
    if (length > 0)
        memcpy(copy, string, length);
    copy[length] = '\0';
    return copy;
}

const char *arena_strdup(Arena *arena, const char *string)
{
    return arena_strndup(arena, string, strlen(string));
}

const char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *string = reserve(arena, length < 0 ? SIZE_MAX : (size_t)length + 1, 1);
    if (!string)
        return "";
    vsnprintf(string, (size_t)length + 1, format, arguments);
    return string;
}

const char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *string = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return string;
}

void arena_free(Arena *arena)
{
    while (arena->chunks) {
        ArenaChunk *previous = arena->chunks->previous;
        memory_free(arena->chunks);
        arena->chunks = previous;
    }
    *arena = (Arena){0};
}

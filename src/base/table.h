/* A hash table from strings or bytes to pointers, in an arena. A zeroed Table is empty. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include "base/arena.h"

typedef struct TableEntry TableEntry;

typedef struct {
    TableEntry *entries;
    size_t count, capacity;
} Table;

/* NULL if the key is absent. */
void *table_get(const Table *table, const char *key);
void *table_get_bytes(const Table *table, const void *key, size_t size);

/* Adds or replaces. The key is borrowed. Running out of memory leaves the arena failed. */
void table_put(Table *table, Arena *arena, const char *key, const void *item);
void table_put_bytes(Table *table, Arena *arena, const void *key, size_t size, const void *item);

#endif

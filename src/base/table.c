#include "base/table.h"

/* uthash expands these where `arena` is in scope. */
#define HASH_NONFATAL_OOM 1
#define uthash_malloc(size) arena_alloc(arena, 1, (size))
#define uthash_free(block, size) ((void)0)
#include <uthash.h>

struct TableEntry {
    void *item;
    UT_hash_handle hh;
};

static TableEntry *find(const Table *table, const void *key, size_t size)
{
    TableEntry *entry;
    HASH_FIND(hh, table->entries, key, (unsigned)size, entry);
    return entry;
}

void *table_get_bytes(const Table *table, const void *key, size_t size)
{
    TableEntry *entry = find(table, key, size);
    return entry ? entry->item : NULL;
}

void *table_get(const Table *table, const char *key)
{
    return table_get_bytes(table, key, strlen(key));
}

void table_put_bytes(Table *table, Arena *arena, const void *key, size_t size, const void *item)
{
    TableEntry *entry = find(table, key, size);
    if (!entry) {
        entry = ARENA_NEW(arena, TableEntry);
        if (!entry)
            return;
        HASH_ADD_KEYPTR(hh, table->entries, key, (unsigned)size, entry);
    }
    entry->item = (void *)item;
}

void table_put(Table *table, Arena *arena, const char *key, const void *item)
{
    table_put_bytes(table, arena, key, strlen(key), item);
}

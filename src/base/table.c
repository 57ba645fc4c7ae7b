/* Open addressing. Chained tables, uthash among them, miss the cache too often on large graphs. */
#include "base/table.h"

#include "base/random.h"

enum { FIRST_CAPACITY = 8 };

struct TableEntry {
    const void *key; /* NULL in a free slot */
    void *item;
    uint32_t size, hash;
};

static uint32_t hash_of(const uint8_t *key, size_t size)
{
    Random mixer = {size};
    uint64_t word;
    for (; size >= sizeof word; key += sizeof word, size -= sizeof word) {
        memcpy(&word, key, sizeof word);
        mixer.state = random_bits(&mixer) ^ word;
    }
    for (word = 0; size > 0; size--)
        word = word << 8 | key[size - 1];
    mixer.state = random_bits(&mixer) ^ word;
    return (uint32_t)random_bits(&mixer);
}

static TableEntry entry_for(const void *key, size_t size)
{
    return (TableEntry){.key = key ? key : "", .size = (uint32_t)size, .hash = hash_of(key, size)};
}

/* The slot that holds the key, or the free one where it belongs. */
static TableEntry *find(const Table *table, const TableEntry *wanted)
{
    for (size_t place = wanted->hash;; place++) {
        TableEntry *slot = &table->entries[place & (table->capacity - 1)];
        if (!slot->key || (slot->hash == wanted->hash && slot->size == wanted->size &&
                           memcmp(slot->key, wanted->key, wanted->size) == 0))
            return slot;
    }
}

static bool grow(Table *table, Arena *arena)
{
    Table larger = {.count = table->count, .capacity = MAX(2 * table->capacity, FIRST_CAPACITY)};
    larger.entries = ARENA_ARRAY(arena, TableEntry, larger.capacity);
    if (!larger.entries)
        return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->entries[i].key)
            *find(&larger, &table->entries[i]) = table->entries[i];
    *table = larger;
    return true;
}

void *table_get_bytes(const Table *table, const void *key, size_t size)
{
    TableEntry wanted = entry_for(key, size);
    return table->count > 0 ? find(table, &wanted)->item : NULL;
}

void *table_get(const Table *table, const char *key)
{
    return table_get_bytes(table, key, strlen(key));
}

void table_put_bytes(Table *table, Arena *arena, const void *key, size_t size, const void *item)
{
    if (4 * table->count >= 3 * table->capacity && !grow(table, arena))
        return;
    TableEntry wanted = entry_for(key, size);
    TableEntry *slot = find(table, &wanted);
    if (!slot->key) {
        *slot = wanted;
        table->count++;
    }
    slot->item = (void *)item;
}

void table_put(Table *table, Arena *arena, const char *key, const void *item)
{
    table_put_bytes(table, arena, key, strlen(key), item);
}

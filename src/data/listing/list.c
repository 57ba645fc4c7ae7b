#include "data/listing/list.h"

#include "base/path.h"
#include "base/table.h"
#include "data/image/image.h"
#include "data/listing/folder.h"
#include "data/listing/lines.h"
#include "data/listing/locate.h"

Status list_parse(StringList *paths, Arena *arena, Bytes file, Error *error)
{
    const char *cursor;
    TRY(text_decode(&cursor, arena, file, error));
    for (const char *line; (line = next_line(arena, &cursor));) {
        size_t length = strlen(line);
        if (length == 0 || line[0] == '#')
            continue;
        if (length > 2 && strchr("\"'", line[0]) && line[length - 1] == line[0])
            line = arena_strndup(arena, line + 1, length - 2);
        VECTOR_PUSH(arena, paths, line);
    }
    return arena_status(arena, error);
}

typedef struct {
    const char *written, *found;
    bool has_moved;
} Entry;

/* A list that a user names may come from `ls` or `find`; a split never reaches the working folder.
 */
static Status locate_entry(Entry *entry, Arena *arena, const ListPlace *place, Error *error)
{
    entry->found = path_locate(arena, place->folder, entry->written);
    if (!entry->found)
        entry->found = path_locate(arena, place->root ? place->root : ".", entry->written);
    if (entry->found)
        return STATUS_OK;
    const char *homes[] = {place->folder,
                           place->root ? place->root : path_join(arena, place->folder, "..")};
    TRY(path_relocate(&entry->found, arena, (StringList){.items = homes, .count = COUNT_OF(homes)},
                      entry->written, error));
    entry->has_moved = entry->found != NULL;
    return STATUS_OK;
}

/* A file that is gone must not be replaced by another entry's namesake. */
static Status require_distinct(Arena *arena, const Entry *entries, size_t count, Error *error)
{
    Table owners = {0};
    for (const Entry *entry = entries; entry < entries + count; entry++) {
        if (!entry->found)
            continue;
        const char *real = path_real(arena, entry->found);
        const Entry *owner = table_get(&owners, real);
        TRY(arena_status(arena, error));
        if (owner && (owner->has_moved || entry->has_moved) &&
            !same_string(owner->written, entry->written))
            return fail(error, STATUS_INVALID, "of '%.300s' and '%.300s', either could be %s",
                        owner->written, entry->written, entry->found);
        table_put(&owners, arena, real, entry);
    }
    return STATUS_OK;
}

static Status locate_entries(Entry *entries, StringList *notes, Arena *arena,
                             const ListPlace *place, const StringList *written, Error *error)
{
    size_t moved = 0, first = 0;
    for (size_t i = 0; i < written->count; i++) {
        entries[i].written = written->items[i];
        TRY(locate_entry(&entries[i], arena, place, error));
        if (entries[i].has_moved && moved++ == 0)
            first = i;
    }
    if (moved == 0)
        return STATUS_OK;
    VECTOR_PUSH(
        arena, notes,
        arena_printf(
            arena, "%s: %zu path%s led nowhere, and went by the ending: '%s' is taken for %s",
            place->path, moved, plural(moved), entries[first].written, entries[first].found));
    return require_distinct(arena, entries, written->count, error);
}

Status list_add(Listing *listing, Arena *arena, const ListPlace *place, Bytes content, Error *error)
{
    StringList written = {0};
    if (list_parse(&written, arena, content, error) == STATUS_INVALID)
        return error_prefix(error,
                            "%s: is not a " IMAGE_FORMATS
                            " image or a .npy or .npz array, and no list of paths",
                            place->path);
    Entry *entries = ARENA_ARRAY(arena, Entry, written.count);
    TRY(arena_status(arena, error));
    if (locate_entries(entries, &listing->notes, arena, place, &written, error) != STATUS_OK) {
        error_hint(error, "correct the paths in the list");
        return error_prefix(error, "%s", place->path);
    }
    for (const Entry *entry = entries; entry < entries + written.count; entry++) {
        DataFile file = {.path = entry->found ? entry->found : entry->written, .is_listed = true};
        if (!entry->found)
            file.damage = arena_printf(arena, "%.300s: listed in %s, but there is no such file",
                                       file.path, place->path);
        if (entry->found && path_is_folder(entry->found))
            TRY(folder_list(listing, arena, entry->found, error));
        else
            VECTOR_PUSH(arena, &listing->files, file);
    }
    VECTOR_PUSH(arena, &listing->indexes, place->path);
    return arena_status(arena, error);
}

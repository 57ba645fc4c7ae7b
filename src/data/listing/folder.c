#include "data/listing/folder.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/path.h"
#include "data/labels/find.h"
#include "data/listing/locate.h"

typedef struct {
    DataFileList *files;
    Table *met;
    Arena *arena;
    Arena scratch;
    const char *top; /* the real path of the folder that was asked for */
} Walk;

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Hidden names are left out: macOS puts a "._" twin beside each image that it copies. */
static Status read_names(StringList *names, Arena *arena, const char *folder, Error *error)
{
    DIR *stream = opendir(folder);
    if (!stream)
        return fail_errno(error, "%s", folder);
    for (const struct dirent *entry; (entry = readdir(stream));)
        if (entry->d_name[0] != '.')
            VECTOR_PUSH(arena, names, arena_strdup(arena, entry->d_name));
    closedir(stream);
    if (names->count > 1)
        qsort(names->items, names->count, sizeof *names->items, compare_names);
    return arena_status(arena, error);
}

static void mark(Walk *walk, const char *real)
{
    table_put(walk->met, walk->arena, arena_strdup(walk->arena, real),
              arena_copy(walk->arena, &walk->files->count, 1, sizeof(size_t)));
}

/* Labels go by the name, so of a picture's names the first that has them is kept. */
static void add_file(Walk *walk, DataFile file, const char *real)
{
    const size_t *place = table_get(walk->met, real);
    if (!place) {
        mark(walk, real);
        VECTOR_PUSH(walk->arena, walk->files, file);
    } else if (*place < walk->files->count &&
               !labels_find(&walk->scratch, walk->files->items[*place].path) &&
               labels_find(&walk->scratch, file.path)) {
        walk->files->items[*place].path = file.path;
    }
}

static Status add_folder(Walk *walk, const char *folder, const char *real, Error *error);

static Status add_entry(Walk *walk, const char *path, const char *real, Error *error)
{
    struct stat entry;
    bool is_link = lstat(path, &entry) == 0 && S_ISLNK(entry.st_mode);
    real = is_link ? path_real(&walk->scratch, path) : real;
    if (!path_is_folder(path)) {
        add_file(walk, (DataFile){.path = path}, real);
        return STATUS_OK;
    }
    /* A link upwards would bring in the other splits, and one inwards is met in its own place. */
    bool leads_inwards = path_is_within(real, walk->top) && !strstr(real + strlen(walk->top), "/.");
    if (is_link && (leads_inwards || path_is_within(walk->top, real)))
        return STATUS_OK;
    Status status = add_folder(walk, path, real, error);
    if (status == STATUS_OK || status == STATUS_NO_MEMORY)
        return status;
    VECTOR_PUSH(walk->arena, walk->files,
                (DataFile){.path = path, .damage = arena_strdup(walk->arena, error->message)});
    return STATUS_OK;
}

static Status add_folder(Walk *walk, const char *folder, const char *real, Error *error)
{
    Arena *scratch = &walk->scratch;
    if (table_get(walk->met, real))
        return STATUS_OK;
    mark(walk, real);
    if (path_exists(path_join(scratch, folder, "input_0.pb"))) {
        VECTOR_PUSH(walk->arena, walk->files, (DataFile){.path = folder, .kind = FILE_TEST_SET});
        return STATUS_OK;
    }
    StringList names = {0};
    TRY(read_names(&names, scratch, folder, error));
    for (size_t i = 0; i < names.count; i++) {
        const char *path = arena_strdup(walk->arena, path_join(scratch, folder, names.items[i]));
        TRY(add_entry(walk, path, path_join(scratch, real, names.items[i]), error));
        TRY(arena_status(scratch, error));
        TRY(arena_status(walk->arena, error));
    }
    return STATUS_OK;
}

Status folder_list(Listing *listing, Arena *arena, const char *folder, Error *error)
{
    Walk walk = {.files = &listing->files, .met = &listing->met, .arena = arena};
    walk.top = path_real(&walk.scratch, folder);
    Status status = add_folder(&walk, folder, walk.top, error);
    arena->failed |= walk.scratch.failed;
    arena_free(&walk.scratch);
    return status == STATUS_OK ? arena_status(arena, error) : status;
}

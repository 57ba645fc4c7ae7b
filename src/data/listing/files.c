#include "data/listing/files.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/mapping.h"
#include "base/path.h"
#include "data/listing/data_yaml.h"
#include "data/listing/examine.h"
#include "data/listing/lines.h"
#include "data/listing/locate.h"

/* The folders above the one being read; a link back to any of them would never end. */
typedef struct Ancestor {
    struct stat identity;
    const struct Ancestor *parent;
} Ancestor;

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Hidden names are left out: macOS puts a "._" twin beside each image that it copies. */
static Status read_folder(StringList *paths, Arena *arena, const char *folder, Error *error)
{
    DIR *stream = opendir(folder);
    if (!stream)
        return fail_errno(error, "%s", folder);
    for (const struct dirent *entry; (entry = readdir(stream));)
        if (entry->d_name[0] != '.')
            VECTOR_PUSH(arena, paths, path_join(arena, folder, arena_strdup(arena, entry->d_name)));
    closedir(stream);
    if (paths->count > 1)
        qsort(paths->items, paths->count, sizeof *paths->items, compare_names);
    return arena_status(arena, error);
}

static Status add_folder(Listing *listing, Arena *arena, const char *folder, const Ancestor *parent,
                         Error *error)
{
    Ancestor self = {.parent = parent};
    if (stat(folder, &self.identity) != 0)
        return fail_errno(error, "%s", folder);
    for (const Ancestor *above = parent; above; above = above->parent)
        if (above->identity.st_dev == self.identity.st_dev &&
            above->identity.st_ino == self.identity.st_ino)
            return STATUS_OK;
    if (path_exists(path_join(arena, folder, "input_0.pb"))) {
        VECTOR_PUSH(arena, &listing->files, (DataFile){.path = folder, .kind = FILE_TEST_SET});
        return arena_status(arena, error);
    }
    StringList paths = {0};
    TRY(read_folder(&paths, arena, folder, error));
    for (size_t i = 0; i < paths.count; i++) {
        DataFile file = {.path = paths.items[i]};
        if (path_is_folder(file.path)) {
            Status status = add_folder(listing, arena, file.path, &self, error);
            if (status == STATUS_OK)
                continue;
            if (status == STATUS_NO_MEMORY)
                return status;
            file.damage = arena_strdup(arena, error->message);
        }
        VECTOR_PUSH(arena, &listing->files, file);
    }
    return arena_status(arena, error);
}

static Status add_entries(Listing *listing, Arena *arena, const char *path, Bytes list,
                          Error *error)
{
    StringList entries = {0};
    Status status = list_parse(&entries, arena, list, error);
    if (status == STATUS_INVALID)
        return fail(error, status,
                    "%s: is not a JPEG, PNG, BMP or WebP image, a .npy or .npz array, "
                    "a list of paths or a data.yaml",
                    path);
    TRY(status);
    const char *folder = path_folder(arena, path);
    for (size_t i = 0; i < entries.count; i++) {
        const char *found = path_locate(arena, folder, entries.items[i]);
        DataFile file = {.path = found ? found : entries.items[i], .is_listed = true};
        if (!found)
            file.damage = arena_printf(arena, "%.300s: listed in %s, but there is no such file",
                                       file.path, path);
        if (found && path_is_folder(found))
            TRY(add_folder(listing, arena, found, NULL, error));
        else
            VECTOR_PUSH(arena, &listing->files, file);
    }
    VECTOR_PUSH(arena, &listing->indexes, path);
    return arena_status(arena, error);
}

static Status add_plain(Listing *listing, Arena *arena, const char *path, Error *error)
{
    if (path_is_folder(path))
        return add_folder(listing, arena, path, NULL, error);
    Mapping file;
    TRY(mapping_open(&file, path, error));
    Status status = STATUS_OK;
    if (kind_of_file(path, file.bytes) == FILE_OTHER)
        status = add_entries(listing, arena, path, file.bytes, error);
    else
        VECTOR_PUSH(arena, &listing->files, (DataFile){.path = path, .is_listed = true});
    mapping_close(&file);
    return status == STATUS_OK ? arena_status(arena, error) : status;
}

Status listing_add(Listing *listing, Arena *arena, const char *path, const DataOptions *options,
                   Error *error)
{
    if (!path_has_extension(path, ".yaml .yml") || path_is_folder(path)) {
        if (options->split != SPLIT_AUTO)
            return fail(error, STATUS_INVALID, "%s: is no data.yaml, so it has no --split", path);
        return add_plain(listing, arena, path, error);
    }
    Mapping file;
    TRY(mapping_open(&file, path, error));
    DataYaml yaml;
    Status status = data_yaml_parse(&yaml, arena, file.bytes, error);
    mapping_close(&file);
    StringList found = {0};
    if (status != STATUS_OK ||
        data_yaml_locate(&found, arena, &yaml, path, options, error) != STATUS_OK)
        return error_prefix(error, "%s", path);
    listing->class_names = yaml.names;
    VECTOR_PUSH(arena, &listing->indexes, path);
    for (size_t i = 0; i < found.count; i++)
        TRY(add_plain(listing, arena, found.items[i], error));
    return arena_status(arena, error);
}

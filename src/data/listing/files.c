#include "data/listing/files.h"

#include "base/mapping.h"
#include "base/path.h"
#include "data/listing/examine.h"
#include "data/listing/folder.h"
#include "data/listing/list.h"
#include "data/listing/pipe.h"
#include "data/listing/split.h"

static Status add_pipe(Listing *listing, Arena *arena, const char *path, PipeCache *cache,
                       Error *error)
{
    Bytes content;
    TRY(pipe_read(&content, arena, cache, path, error));
    if (kind_of_file("", content) != FILE_OTHER)
        return fail(error, STATUS_INVALID,
                    "%s: a pipe can bring a list of paths, but no image or array", path);
    return list_add(listing, arena, &(ListPlace){path, ".", "."}, content, error);
}

static Status add_plain(Listing *listing, Arena *arena, const char *path, const char *root,
                        Error *error)
{
    if (path_is_folder(path))
        return folder_list(listing, arena, path, error);
    Mapping file;
    TRY(mapping_open(&file, path, error));
    Status status = STATUS_OK;
    if (kind_of_file(path, file.bytes) == FILE_OTHER && !is_unread_picture(path))
        status = list_add(listing, arena, &(ListPlace){path, path_folder(arena, path), root},
                          file.bytes, error);
    else
        VECTOR_PUSH(arena, &listing->files, (DataFile){.path = path, .is_listed = true});
    mapping_close(&file);
    return status == STATUS_OK ? arena_status(arena, error) : status;
}

static Status add_split(Listing *listing, Arena *arena, const char *path,
                        const DataOptions *options, Error *error)
{
    const DataYaml *yaml;
    SplitPlaces places;
    TRY(data_yaml_read(&yaml, arena, path, error));
    if (split_locate(&places, arena, yaml, options, error) != STATUS_OK)
        return error_prefix(error, "%s", path);
    listing->class_names = yaml->names;
    VECTOR_PUSH(arena, &listing->indexes, path);
    for (size_t i = 0; i < places.notes.count; i++)
        VECTOR_PUSH(arena, &listing->notes, places.notes.items[i]);
    size_t first = listing->files.count;
    for (size_t i = 0; i < places.parts.count; i++)
        TRY(add_plain(listing, arena, places.parts.items[i], places.root, error));
    for (size_t i = first; i < listing->files.count; i++)
        listing->files.items[i].yaml = yaml;
    return arena_status(arena, error);
}

Status listing_add(Listing *listing, Arena *arena, const char *path, const DataOptions *options,
                   Error *error)
{
    if (path_has_extension(path, ".yaml .yml") && !path_is_folder(path))
        return add_split(listing, arena, path, options, error);
    if (options->split != SPLIT_AUTO)
        return fail(error, STATUS_INVALID, "%s: is no data.yaml, so it has no --split", path);
    return path_is_pipe(path) ? add_pipe(listing, arena, path, options->pipes, error)
                              : add_plain(listing, arena, path, NULL, error);
}

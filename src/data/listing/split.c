#include "data/listing/split.h"

#include "base/path.h"
#include "base/same_file.h"
#include "data/listing/locate.h"

static Status choose_split(Split *split, const DataYaml *yaml, const DataOptions *options,
                           Error *error)
{
    *split = options->split ? options->split : options->calibrating ? SPLIT_TRAIN : SPLIT_VAL;
    if (yaml->splits[*split].count > 0)
        return STATUS_OK;
    for (Split other = SPLIT_TEST; other >= SPLIT_TRAIN; other--) {
        if (yaml->splits[other].count == 0)
            continue;
        error_set(error, STATUS_INVALID, "it has no '%s' split", split_name(*split));
        return error_hint(error, "give --split %s to use that one", split_name(other));
    }
    return fail(error, STATUS_INVALID, "it has none of the keys 'train', 'val' and 'test'");
}

/* NULL if the folder that `path` names is gone. Ultralytics keeps its downloads in "datasets". */
static Status find_root(const char **root, Arena *arena, const DataYaml *yaml, Error *error)
{
    const char *folder = path_folder(arena, yaml->file);
    *root = yaml->root ? path_locate(arena, folder, yaml->root) : folder;
    if (*root)
        return STATUS_OK;
    const char *bases[] = {".", "datasets", path_join(arena, folder, "datasets"),
                           path_join(arena, folder, "../datasets")};
    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        const char *found = path_locate(arena, bases[i], yaml->root);
        if (found && *root && !paths_lead_to_same_file(found, *root)) {
            error_set(error, STATUS_INVALID, "its path, '%s', could be either %s or %s", yaml->root,
                      *root, found);
            return error_hint(error, "write the whole path");
        }
        *root = *root ? *root : found;
    }
    return arena_status(arena, error);
}

typedef struct {
    const char *path; /* NULL if it is nowhere */
    bool has_moved;
} Part;

static Status locate_part(Part *part, Arena *arena, const DataYaml *yaml, const char *root,
                          const char *entry, Error *error)
{
    *part = (Part){0};
    if (!entry)
        return STATUS_OK;
    if (root || entry[0] == '/')
        part->path = path_locate(arena, root ? root : ".", entry);
    /* Roboflow writes "../train/images" for a folder under the root. */
    if (root && !part->path && (starts_with(entry, "../") || starts_with(entry, "..\\")))
        part->path = path_locate(arena, root, entry + strlen("../"));
    if (part->path)
        return STATUS_OK;
    part->has_moved = true;
    const char *home = root ? root : path_folder(arena, yaml->file);
    return path_relocate(&part->path, arena, (StringList){&home, 1, 1},
                         root ? entry : path_join(arena, yaml->root, entry), error);
}

static bool holds(const char *part, const char *path)
{
    return path_is_within(path, part);
}

/* Whether a part of any split, other than the entry `except`, stands so to the real path. */
static bool any_part(Arena *arena, const DataYaml *yaml, const char *root, const char *except,
                     const char *real, bool (*stands)(const char *part, const char *path))
{
    for (Split split = SPLIT_TRAIN; split <= SPLIT_TEST; split++) {
        for (size_t i = 0; i < yaml->splits[split].count; i++) {
            const char *entry = yaml->splits[split].items[i];
            Part part;
            Error ignored;
            if (!entry || same_string(entry, except) ||
                locate_part(&part, arena, yaml, root, entry, &ignored) != STATUS_OK || !part.path)
                continue;
            if (stands(path_real(arena, part.path), real))
                return true;
        }
    }
    return false;
}

static Status add_part(SplitPlaces *places, Arena *arena, const DataYaml *yaml, const char *root,
                       Split split, const char *entry, Error *error)
{
    Part part;
    TRY(locate_part(&part, arena, yaml, root, entry, error));
    TRY(arena_status(arena, error));
    if (!part.path || (part.has_moved && any_part(arena, yaml, root, entry,
                                                  path_real(arena, part.path), path_is_within))) {
        error_set(error, STATUS_INVALID, "the '%s' split, '%s', is not under '%s'",
                  split_name(split), entry ? entry : "", root ? root : yaml->root);
        return error_hint(error, "correct its 'path', or choose another with --split");
    }
    VECTOR_PUSH(arena, &places->parts, part.path);
    if (part.has_moved)
        VECTOR_PUSH(arena, &places->notes,
                    arena_printf(arena, "%s: '%s' is not there, so %s is used", yaml->file,
                                 root ? entry : path_join(arena, yaml->root, entry), part.path));
    return arena_status(arena, error);
}

Status split_locate(SplitPlaces *places, Arena *arena, const DataYaml *yaml,
                    const DataOptions *options, Error *error)
{
    Split split;
    const char *root;
    TRY(choose_split(&split, yaml, options, error));
    TRY(find_root(&root, arena, yaml, error));
    *places = (SplitPlaces){.root = root ? root : path_folder(arena, yaml->file)};
    for (size_t i = 0; i < yaml->splits[split].count; i++)
        TRY(add_part(places, arena, yaml, root, split, yaml->splits[split].items[i], error));
    return STATUS_OK;
}

bool splits_hold(Arena *arena, const DataYaml *yaml, const char *path)
{
    const char *root;
    Error ignored;
    return find_root(&root, arena, yaml, &ignored) == STATUS_OK &&
           any_part(arena, yaml, root, "", path_real(arena, path), holds);
}

#include "data/labels/find.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/path.h"
#include "data/labels/classes.h"
#include "data/listing/locate.h"
#include "data/listing/split.h"

/* The file lies above "images/val" or "valid/images". */
enum { YAML_DISTANCE = 3, NAME_LIST_DISTANCE = 2 };

/* A link that leads nowhere is a damaged label file, not a missing one. */
static bool is_there(const char *path)
{
    struct stat file;
    return lstat(path, &file) == 0;
}

static const char *labels_in(Arena *arena, const char *folder, const char *image)
{
    const char *base = path_base(image);
    int stem = (int)(path_extension(base) - base);
    const char *lower = arena_printf(arena, "%s/%.*s.txt", folder, stem, base);
    if (is_there(lower))
        return lower;
    const char *upper = arena_printf(arena, "%s/%.*s.TXT", folder, stem, base);
    return is_there(upper) ? upper : NULL;
}

static const char *labels_across(Arena *arena, const char *folder, const char *image)
{
    static const char images[] = "/images/";
    const char *closed = arena_printf(arena, "%s%s/", folder[0] == '/' ? "" : "./", folder);
    const char *last = NULL;
    for (const char *found = closed; (found = strstr(found, images)); found++)
        last = found;
    if (!last)
        return NULL;
    const char *below = last + strlen(images) - 1;
    return labels_in(arena,
                     arena_printf(arena, "%.*s/labels%.*s", (int)(last - closed), closed,
                                  (int)strlen(below) - 1, below),
                     image);
}

const char *labels_find(Arena *arena, const char *image)
{
    const char *folder = path_folder(arena, image);
    const char *found = labels_across(arena, folder, image);
    char resolved[PATH_MAX];
    if (!found && realpath(folder, resolved))
        found = labels_across(arena, resolved, image);
    return found ? found : labels_in(arena, folder, image);
}

const DataYaml *data_yaml_find(Arena *arena, const char *image)
{
    static const char *const names[] = {"data.yaml", "data.yml", "dataset.yaml", "dataset.yml"};
    const char *folder = path_real(arena, path_folder(arena, image));
    const char *above = folder;
    for (size_t i = 0; i < YAML_DISTANCE; i++, above = path_folder(arena, above)) {
        for (size_t k = 0; k < COUNT_OF(names); k++) {
            const DataYaml *yaml;
            Error error;
            Status status = data_yaml_read(&yaml, arena, path_join(arena, above, names[k]), &error);
            arena->failed |= status == STATUS_NO_MEMORY;
            if (status == STATUS_OK && splits_hold(arena, yaml, folder))
                return yaml;
        }
    }
    return NULL;
}

/* Nothing ties such a list to the labels, so one with only foreign names may be of anything. */
const DataYaml *name_list_find(Arena *arena, const char *labels, const StringList *model_names)
{
    static const char *const names[] = {"classes.txt", "obj.names"};
    const char *above = path_real(arena, path_folder(arena, labels));
    for (size_t i = 0; i < NAME_LIST_DISTANCE; i++, above = path_folder(arena, above)) {
        for (size_t k = 0; k < COUNT_OF(names); k++) {
            const DataYaml *list;
            Error error;
            Status status =
                data_yaml_read_names(&list, arena, path_join(arena, above, names[k]), &error);
            arena->failed |= status == STATUS_NO_MEMORY;
            if (status == STATUS_OK && classes_count_shared(arena, &list->names, model_names) > 0)
                return list;
        }
    }
    return NULL;
}

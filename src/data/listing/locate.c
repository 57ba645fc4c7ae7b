#include "data/listing/locate.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/path.h"
#include "base/same_file.h"

/* As in "val/images/a.jpg". Folders above that belong to the machine, not to the dataset. */
enum { SPLIT_DEPTH = 3 };

static bool copy_with_slashes(char name[PATH_MAX], const char *written)
{
    if (snprintf(name, PATH_MAX, "%s", written) >= PATH_MAX)
        return false;
    for (char *slash = name; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return true;
}

const char *path_locate(Arena *arena, const char *folder, const char *written)
{
    char name[PATH_MAX];
    if (!copy_with_slashes(name, written))
        return NULL;
    const char *joined = path_join(arena, folder, written);
    if (!path_exists(joined) && strchr(written, '\\'))
        joined = path_join(arena, folder, arena_strdup(arena, name));
    return path_exists(joined) ? joined : NULL;
}

/* Whether a name, which ends at a slash, is like "val", "train2017" or "obj_test_data". */
static bool names_split(const char *name)
{
    static const char *const words[] = {"train",      "training", "val",    "valid",
                                        "validation", "test",     "testing"};
    while (*name && *name != '/') {
        size_t length = 0;
        while (isalpha((uint8_t)name[length]))
            length++;
        for (size_t i = 0; i < COUNT_OF(words); i++)
            if (strlen(words[i]) == length && strncasecmp(name, words[i], length) == 0)
                return true;
        name += MAX(length, 1);
    }
    return false;
}

/* Where the last name of a split begins in the path, or NULL. */
static const char *find_split(const char *path)
{
    size_t depth = 0;
    for (size_t i = strlen(path); i-- > 0 && depth < SPLIT_DEPTH;) {
        if (path[i] == '/' || (i > 0 && path[i - 1] != '/'))
            continue;
        if (names_split(path + i))
            return path + i;
        depth++;
    }
    return NULL;
}

static bool lies_in_split(const char *home, const char *split)
{
    char real[PATH_MAX];
    const char *own = realpath(home, real) ? find_split(real) : NULL;
    size_t length = strcspn(split, "/");
    return own && strcspn(own, "/") == length && strncmp(own, split, length) == 0;
}

static const char *next_ending(const char *ending)
{
    ending += strcspn(ending, "/");
    return ending + strspn(ending, "/");
}

Status path_relocate(const char **found, Arena *arena, StringList homes, const char *written,
                     Error *error)
{
    *found = NULL;
    char name[PATH_MAX], probe[2 * PATH_MAX];
    if (!copy_with_slashes(name, written))
        return STATUS_OK;
    const char *split = find_split(name);
    for (const char *ending = name; *ending; ending = next_ending(ending)) {
        if (ending[strspn(ending, ".")] == '/' || !ending[strspn(ending, ".")])
            continue;
        for (size_t i = 0; i < homes.count; i++) {
            snprintf(probe, sizeof probe, "%s/%s", homes.items[i], ending);
            if (!path_exists(probe) ||
                (split && ending > split && !lies_in_split(homes.items[i], split)))
                continue;
            const char *match = path_join(arena, homes.items[i], arena_strdup(arena, ending));
            TRY(arena_status(arena, error));
            if (*found && !paths_lead_to_same_file(*found, match))
                return fail(error, STATUS_INVALID,
                            "'%.300s' is not there, and could be either %s or %s", written, *found,
                            match);
            *found = *found ? *found : match;
        }
    }
    return STATUS_OK;
}

const char *path_real(Arena *arena, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? arena_strdup(arena, real) : path;
}

bool path_is_within(const char *path, const char *folder)
{
    size_t length = same_string(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
}

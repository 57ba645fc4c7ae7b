#include "data/listing/locate.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/path.h"
#include "data/listing/lines.h"

static const char *look_in(Arena *arena, const char *folder, const char *name)
{
    const char *joined = path_join(arena, folder, name);
    if (path_exists(joined))
        return joined;
    return path_exists(name) ? name : NULL;
}

static const char *locate_from_windows(Arena *arena, const char *folder, const char *written)
{
    char *name = arena_copy(arena, written, strlen(written) + 1, 1);
    if (!name)
        return NULL;
    for (char *slash = name; (slash = strchr(slash, '\\'));)
        *slash = '/';
    if (!isalpha((uint8_t)name[0]) || name[1] != ':')
        return look_in(arena, folder, name);
    /* A drive means nothing here, but the dataset has usually moved along with its list. */
    for (const char *tail = strchr(name, '/'); tail; tail = strchr(tail + 1, '/')) {
        const char *joined = path_join(arena, folder, tail + 1);
        if (tail[1] && tail[1] != '/' && path_exists(joined))
            return joined;
    }
    return NULL;
}

const char *path_locate(Arena *arena, const char *folder, const char *written)
{
    if (strlen(written) >= PATH_MAX)
        return NULL;
    const char *found = look_in(arena, folder, written);
    if (!found)
        found = locate_from_windows(arena, folder, written);
    if (found)
        return found;
    const char *unicode =
        utf8_from(arena, "CP1252", (Bytes){(const uint8_t *)written, strlen(written)});
    return unicode ? locate_from_windows(arena, folder, unicode) : NULL;
}

static const char *labels_in(Arena *arena, const char *folder, const char *image)
{
    const char *base = path_base(image);
    int stem = (int)(path_extension(base) - base);
    const char *lower = arena_printf(arena, "%s/%.*s.txt", folder, stem, base);
    if (path_exists(lower))
        return lower;
    const char *upper = arena_printf(arena, "%s/%.*s.TXT", folder, stem, base);
    return path_exists(upper) ? upper : NULL;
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

const char *path_of_labels(Arena *arena, const char *image)
{
    const char *folder = path_folder(arena, image);
    const char *found = labels_across(arena, folder, image);
    char resolved[PATH_MAX];
    if (!found && realpath(folder, resolved))
        found = labels_across(arena, resolved, image);
    return found ? found : labels_in(arena, folder, image);
}

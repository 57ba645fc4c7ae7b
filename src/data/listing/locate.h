/* Finding a file by the path that a list or a data.yaml gives, perhaps from another machine. */
#ifndef DATA_LISTING_LOCATE_H
#define DATA_LISTING_LOCATE_H

#include "base/vector.h"

/* The path from `folder`, also with backslashes for slashes; NULL if nothing is there. */
const char *path_locate(Arena *arena, const char *folder, const char *written);

/*
 * For a path that leads nowhere: the file under one of the `homes` whose path ends alike, or NULL.
 * An ending keeps a folder that names a split, and it is an error if two files match.
 */
Status path_relocate(const char **found, Arena *arena, StringList homes, const char *written,
                     Error *error);

/* Without links and dots; the path itself if it leads nowhere. */
const char *path_real(Arena *arena, const char *path);
/* Whether one real path is the other or lies under it. */
bool path_is_within(const char *path, const char *folder);

#endif

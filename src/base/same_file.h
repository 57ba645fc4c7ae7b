#ifndef BASE_SAME_FILE_H
#define BASE_SAME_FILE_H

#include <limits.h>

#include "base/macros.h"

/* Whether both paths lead to one file, by any spelling or link, even before it exists. */
bool paths_lead_to_same_file(const char *a, const char *b);

/* The absolute path with its links followed, even before the file exists. Returns `followed`. */
char *path_follow(char followed[PATH_MAX], const char *path);

#endif

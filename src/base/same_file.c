#include "base/same_file.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

static bool exist_as_one(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* Returns the last part of the path. */
static const char *split(char folder[PATH_MAX], const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    snprintf(folder, PATH_MAX, "%.*s.", (int)MIN(name - path, PATH_MAX - 2), path);
    return name;
}

bool paths_lead_to_same_file(const char *a, const char *b)
{
    char first[PATH_MAX], second[PATH_MAX];
    return exist_as_one(a, b) ||
           (same_string(split(first, a), split(second, b)) && exist_as_one(first, second));
}

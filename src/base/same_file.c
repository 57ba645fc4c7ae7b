#include "base/same_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/path.h"

static bool exist_as_one(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool paths_lead_to_same_file(const char *a, const char *b)
{
    char first[PATH_MAX], second[PATH_MAX];
    return exist_as_one(a, b) ||
           (same_string(path_base(a), path_base(b)) &&
            exist_as_one(path_copy_folder(first, a), path_copy_folder(second, b)));
}

char *path_follow(char followed[PATH_MAX], const char *path)
{
    char folder[PATH_MAX];
    if (realpath(path, followed))
        return followed;
    bool has_folder = realpath(path_copy_folder(folder, path), followed);
    size_t length = has_folder && followed[1] ? strlen(followed) : 0;
    snprintf(followed + length, PATH_MAX - length, "%s%s", has_folder ? "/" : "",
             has_folder ? path_base(path) : path);
    return followed;
}

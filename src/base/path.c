#include "base/path.h"

#include <stdio.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

const char *path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_copy_folder(char folder[PATH_MAX], const char *path)
{
    ptrdiff_t length = path_base(path) - path;
    snprintf(folder, PATH_MAX, "%.*s", (int)MIN(MAX(length - 1, 1), PATH_MAX), length ? path : ".");
    return folder;
}

const char *path_folder(Arena *arena, const char *path)
{
    char folder[PATH_MAX];
    return arena_strdup(arena, path_copy_folder(folder, path));
}

const char *path_join(Arena *arena, const char *folder, const char *name)
{
    while (strncmp(name, "./", 2) == 0 && name[2] && name[2] != '/')
        name += 2;
    size_t length = strlen(folder);
    if (name[0] == '/' || length == 0 || same_string(folder, "."))
        return name;
    return arena_printf(arena, "%s%s%s", folder, folder[length - 1] == '/' ? "" : "/", name);
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path_base(path), '.');
    return dot ? dot : path + strlen(path);
}

bool path_has_extension(const char *path, const char *extensions)
{
    const char *extension = path_extension(path);
    for (; *extensions; extensions += strspn(extensions, " ")) {
        size_t length = strcspn(extensions, " ");
        if (strlen(extension) == length && strncasecmp(extension, extensions, length) == 0)
            return true;
        extensions += length;
    }
    return false;
}

bool path_beside_program(char path[PATH_MAX], const char *name)
{
    char program[PATH_MAX] = {0}, folder[PATH_MAX];
    return readlink("/proc/self/exe", program, sizeof program - 1) > 0 &&
           snprintf(path, PATH_MAX, "%s/%s", path_copy_folder(folder, program), name) < PATH_MAX &&
           path_exists(path);
}

bool path_exists(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0;
}

bool path_is_folder(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISDIR(file.st_mode);
}

DescriptorPath descriptor_path(int descriptor)
{
    DescriptorPath path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", descriptor);
    return path;
}

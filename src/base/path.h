/* File names. What is returned lies in the arena or in the argument. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

#include <limits.h>

#include "base/arena.h"

const char *path_base(const char *path);
/* "." if there is none. */
const char *path_folder(Arena *arena, const char *path);
/* The same without an arena. Returns `folder`. */
char *path_copy_folder(char folder[PATH_MAX], const char *path);
/* An absolute `name` stays as it is. */
const char *path_join(Arena *arena, const char *folder, const char *name);
/* From the last dot of the base name, or the end of the string. */
const char *path_extension(const char *path);
/* `extensions` is like ".jpg .png"; case does not matter. */
bool path_has_extension(const char *path, const char *extensions);

/* Whether `name` exists, starting from the running tool's folder: an installed tree can be moved.
 */
bool path_beside_program(char path[PATH_MAX], const char *name);

bool path_exists(const char *path);
bool path_is_folder(const char *path);

typedef struct {
    char text[32];
} DescriptorPath;

/* Leads to an open file, even one without a name. */
DescriptorPath descriptor_path(int descriptor);

#endif

/* File names. What is returned lies in the arena or in the argument. */
#ifndef DATA_LISTING_PATHS_H
#define DATA_LISTING_PATHS_H

#include "base/arena.h"

const char *path_base(const char *path);
/* "." if there is none. */
const char *path_folder(Arena *arena, const char *path);
/* An absolute `name` stays as it is. */
const char *path_join(Arena *arena, const char *folder, const char *name);
/* `extensions` is like ".jpg .png"; case does not matter. */
bool path_has_extension(const char *path, const char *extensions);

bool path_exists(const char *path);
bool path_is_folder(const char *path);

/*
 * The file that a list or a data.yaml in `folder` means by `written`, which may have been written
 * on Windows; NULL if there is none.
 */
const char *path_locate(Arena *arena, const char *folder, const char *written);

/* The YOLO label file of an image, under "labels" in place of "images", or beside it; or NULL. */
const char *path_of_labels(Arena *arena, const char *image);

#endif

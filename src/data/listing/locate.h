/* Finding the files that a dataset speaks of. */
#ifndef DATA_LISTING_LOCATE_H
#define DATA_LISTING_LOCATE_H

#include "base/arena.h"

/*
 * The file that a list or a data.yaml in `folder` means by `written`, which may have been written
 * on Windows; NULL if there is none.
 */
const char *path_locate(Arena *arena, const char *folder, const char *written);

/* The YOLO label file of an image, under "labels" in place of "images", or beside it; or NULL. */
const char *path_of_labels(Arena *arena, const char *image);

#endif

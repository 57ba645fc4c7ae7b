/* Telling samples from the other files of a listing. */
#ifndef DATA_LISTING_EXAMINE_H
#define DATA_LISTING_EXAMINE_H

#include "data/listing/files.h"

/* By content. Failing that, a name such as "a.jpg" marks a damaged file of its kind. */
FileKind kind_of_file(const char *path, Bytes content);

/* By its name: a picture in a format that is not read, such as HEIC. */
bool is_unread_picture(const char *path);

/*
 * Looks into the files, and keeps the samples, damaged ones too. Where a folder mixes images and
 * arrays, the kind that has more files wins, not counting Ultralytics' caches. Of a very long
 * listing, only enough for `limit` stay.
 */
Status listing_examine(Listing *listing, Arena *arena, size_t limit, Error *error);

#endif

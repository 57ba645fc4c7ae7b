/* A whole file, readable in memory. */
#ifndef BASE_MAPPING_H
#define BASE_MAPPING_H

#include "base/access.h"
#include "base/error.h"

typedef struct {
    Bytes bytes;
    const char *path; /* borrowed; NULL for a scratch file */
    bool is_copy;
    Access access;
    struct timespec modified;
    dev_t device;
    ino_t inode;
} Mapping;

/* Refuses folders, pipes and devices. An empty file gives no bytes. Errors name the path. */
Status mapping_open(Mapping *mapping, const char *path, Error *error);
/* The same, but later changes to the file cannot reach the bytes, which are a copy. */
Status mapping_open_copy(Mapping *mapping, const char *path, Error *error);
void mapping_close(Mapping *mapping);

/*
 * Fails if the file was written to since it was opened, for the bytes change with it. Reading
 * past the end of one that shrank raises SIGBUS. A file that was replaced whole stays as it was.
 */
Status mapping_require_unchanged(const Mapping *mapping, Error *error);

/* Whether `path` leads to the mapped file, by any name or link. */
bool mapping_is_file(const Mapping *mapping, const char *path);

/* Takes the pages of a part out of resident memory. They stay readable. */
void mapping_release(const Mapping *mapping, Bytes part);

#endif

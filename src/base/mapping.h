/* A whole file, readable in memory. */
#ifndef BASE_MAPPING_H
#define BASE_MAPPING_H

#include <sys/types.h>

#include "base/error.h"

typedef struct {
    Bytes bytes;
    dev_t device;
    ino_t inode;
} Mapping;

/* Refuses folders, pipes and devices. An empty file gives no bytes. Errors name the path. */
Status mapping_open(Mapping *mapping, const char *path, Error *error);
void mapping_close(Mapping *mapping);

/* Whether `path` leads to the mapped file, by any name or link. */
bool mapping_is_file(const Mapping *mapping, const char *path);

/* Takes the pages of a part out of resident memory. They stay readable. */
void mapping_release(const Mapping *mapping, Bytes part);

#endif

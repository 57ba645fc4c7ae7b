/* Finding the files that --data stands for. */
#ifndef DATA_LISTING_FILES_H
#define DATA_LISTING_FILES_H

#include "base/table.h"
#include "data/listing/data_yaml.h"

typedef enum { FILE_OTHER, FILE_IMAGE, FILE_NPY, FILE_NPZ, FILE_TEST_SET } FileKind;

typedef struct {
    const char *path;
    bool is_listed; /* asked for by name, so it is not passed over in silence */
    FileKind kind;
    uint64_t size;
    const char *damage;   /* "PATH: reason", or NULL */
    const DataYaml *yaml; /* that it came from, or NULL */
} DataFile;

typedef VECTOR(DataFile) DataFileList;

typedef struct {
    DataFileList files;
    Table met;              /* from real paths in folders to places among the files */
    StringList indexes;     /* the lists and the data.yaml that led to them */
    StringList class_names; /* see DataYaml */
    StringList notes;       /* what a user should know of how they were found */
    const char *unread;     /* "3 .heic, 1 .gif": pictures in other formats; or NULL */
} Listing;

/* Appends every file under a folder, in a list or in a data.yaml's split; or the file itself. */
Status listing_add(Listing *listing, Arena *arena, const char *path, const DataOptions *options,
                   Error *error);

/* The place of pick `index` when `wanted` of `total` are picked evenly. */
static inline size_t pick_evenly(size_t index, size_t wanted, size_t total)
{
    return (size_t)((2 * (uint64_t)index + 1) * total / (2 * (uint64_t)wanted));
}

#endif

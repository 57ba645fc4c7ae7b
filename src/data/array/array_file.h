/* The arrays in a .npy file, a .npz archive or an ONNX test_data_set folder. */
#ifndef DATA_ARRAY_ARRAY_FILE_H
#define DATA_ARRAY_ARRAY_FILE_H

#include "data/array/npy.h"
#include "data/listing/files.h"

typedef struct {
    const char *name; /* may be "" */
    ArrayHeader header;
    const uint8_t *elements; /* NULL while they lie in the archive */
    uint64_t entry;
    bool is_compressed;
} Array;

typedef struct {
    VECTOR(Array) arrays;
    bool is_ordered; /* as the model's inputs are */
    Mapping mapping;
    struct zip *archive;
    Arena arena;
} ArrayFile;

/* Close it whatever the outcome. Errors other than for memory mean damage, and name the file. */
Status array_file_open(ArrayFile *file, const DataFile *source, Error *error);
void array_file_close(ArrayFile *file);

/* Sets the header of an archive's array; the others have theirs. */
Status array_file_describe(ArrayFile *file, Array *array, Error *error);
/* Sets `elements` of a described array, so that reading it no longer touches the archive. */
Status array_file_unpack(ArrayFile *file, Array *array, Error *error);
/* A described array, or some of its rows. */
Status array_file_read(Tensor **tensor, Arena *arena, ArrayFile *file, Array *array,
                       const RowRange *rows, Error *error);

#endif

/* NumPy's .npy format. */
#ifndef DATA_ARRAY_NPY_H
#define DATA_ARRAY_NPY_H

#include "ir/tensor.h"

enum { MOST_NPY_HEADER_SIZE = 4096 };

typedef struct {
    ElementType type;
    bool is_big_endian, is_column_major;
    size_t rank;
    int64_t dims[MAX_RANK];
    size_t offset, size; /* of the elements, in bytes */
} ArrayHeader;

/* A run of places along the first axis. */
typedef struct {
    size_t first, count;
} RowRange;

bool npy_is_recognized(Bytes file);

/* `start` need only hold the first MOST_NPY_HEADER_SIZE of the file's `file_size` bytes. */
Status npy_parse_header(ArrayHeader *header, Bytes start, uint64_t file_size, Error *error);

/* A row-major, little-endian copy of the elements, or of some rows; NULL if the arena fails. */
Tensor *array_extract(Arena *arena, const ArrayHeader *header, const uint8_t *elements,
                      const RowRange *rows);

bool npy_has_type(ElementType type);
/* What comes before the payload of a tensor of such a type. */
Bytes npy_make_header(Arena *arena, const Tensor *tensor);

#endif

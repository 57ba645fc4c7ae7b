/* An array of known shape and contents: a weight, a folded constant, a sample or a result. */
#ifndef IR_TENSOR_H
#define IR_TENSOR_H

#include "base/mapping.h"
#include "base/text.h"
#include "ir/element.h"

enum { MAX_RANK = 64 };

/* Why a tensor from a file has no readable payload. */
typedef enum {
    TENSOR_SOUND,
    TENSOR_SPARSE,        /* legal, and written back as it came */
    TENSOR_BAD_DATA,      /* its sizes, type and bytes do not agree */
    TENSOR_BAD_SIDE_FILE, /* its external data is missing, short or out of bounds */
} TensorState;

/* Once shared, a tensor is never changed: a pass makes a new one. */
typedef struct {
    ElementType type;
    size_t rank;
    const int64_t *dims;
    size_t count; /* of elements; 0 when the sizes are impossible */
    /* Little-endian and often unaligned, so use the accessors. Unused for strings. */
    Bytes payload;
    const Bytes *strings;
    TensorState state;
    const char *fault;      /* the details of a bad state */
    const char *side_file;  /* where the model says the data lies, or NULL */
    const Mapping *mapping; /* the file that holds the payload, or NULL */
    const void *origin;     /* see ir/model.h */
} Tensor;

/* False if a size is negative, or the count or the bytes would overflow. */
bool tensor_measure(size_t *count, size_t *bytes, ElementType type, size_t rank,
                    const int64_t *dims);

/* Constructors return NULL and fail the arena when memory runs out or the sizes are impossible. */

/* Zero-filled and aligned, to be filled through tensor_data or the setters. */
Tensor *tensor_new(Arena *arena, ElementType type, size_t rank, const int64_t *dims);
/* Borrows `data`, which must outlive the tensor. */
Tensor *tensor_view(Arena *arena, ElementType type, size_t rank, const int64_t *dims,
                    const void *data);
/* The same elements, borrowed, in another shape of the same count. */
Tensor *tensor_reshaped(Arena *arena, const Tensor *tensor, size_t rank, const int64_t *dims);
/* Owns its payload, so it outlives the original, which must be sound. */
Tensor *tensor_copy(Arena *arena, const Tensor *tensor);
Tensor *tensor_scalar(Arena *arena, ElementType type, double value);
Tensor *tensor_of_ints(Arena *arena, const int64_t *values, size_t count);
Tensor *tensor_of_floats(Arena *arena, const float *values, size_t count);

/* Whether the accessors below may be used. Accepts NULL. */
bool tensor_is_readable(const Tensor *tensor);

double tensor_real(const Tensor *tensor, size_t index);
/* A float is truncated, and saturates; NaN gives 0. A uint64 keeps its bits. */
int64_t tensor_int(const Tensor *tensor, size_t index);
/* The fast way to scan a weight: a block at a time, then tensor_release. */
void tensor_read_floats(float *out, const Tensor *tensor, size_t first, size_t count);
/* Lets the system reclaim the pages of elements that have been read. They stay readable. */
void tensor_release(const Tensor *tensor, size_t first, size_t count);

/* Only for a tensor from tensor_new. Integers wrap; a float is stored as tensor_int reads it. */
void *tensor_data(Tensor *tensor);
void tensor_set_real(Tensor *tensor, size_t index, double value);
void tensor_set_int(Tensor *tensor, size_t index, int64_t value);

/* Whether a readable tensor holds only that number. */
bool tensor_is_all(const Tensor *tensor, double number);
bool tensor_same_shape(const Tensor *a, const Tensor *b);
/* Both sound, with the same type, shape and bits. */
bool tensor_equal(const Tensor *a, const Tensor *b);

/* "[1,3,640,640]" */
void text_append_dims(Text *text, size_t rank, const int64_t *dims);
/* "float32[1,3,640,640]" */
void text_append_tensor_type(Text *text, const Tensor *tensor);

#endif

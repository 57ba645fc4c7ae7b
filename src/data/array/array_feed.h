/* Feeding inputs from a file of arrays, which may hold a stack of many samples. */
#ifndef DATA_ARRAY_ARRAY_FEED_H
#define DATA_ARRAY_ARRAY_FEED_H

#include "data/array/array_file.h"
#include "data/inputs.h"
#include "runtime/runtime.h"

typedef struct {
    const Input *input;
    Array *array;
    size_t rows;  /* of the array in one sample; 0 when all of it goes into each */
    int new_axes; /* 1 adds a batch axis, and -1 drops the axis of the stack */
} ArrayBinding;

typedef struct {
    const char *path;
    ArrayFile file;
    VECTOR(ArrayBinding) bindings;
    size_t samples;
    bool is_damaged; /* after a failure: the file is at fault, not its fit to the model */
} ArrayFeed;

/*
 * Close it whatever the outcome. Only for a file that `is_alone` does a free batch size mean that
 * each row is a sample.
 */
Status array_feed_open(ArrayFeed *feed, const DataFile *source, const InputList *inputs,
                       bool is_alone, Error *error);
void array_feed_close(ArrayFeed *feed);

bool array_feed_is_compressed(const ArrayFeed *feed);
/* Brings the arrays into memory. Several threads may then read at once. */
Status array_feed_unpack(ArrayFeed *feed, Error *error);

/* Appends one sample's tensors, in the inputs' types. */
Status array_feed_read(TensorList *tensors, Arena *arena, ArrayFeed *feed, size_t sample,
                       Error *error);

#endif

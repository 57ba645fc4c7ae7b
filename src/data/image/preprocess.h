/* How images become the tensor of one input. */
#ifndef DATA_IMAGE_PREPROCESS_H
#define DATA_IMAGE_PREPROCESS_H

#include "data/dataset.h"

typedef struct {
    ImageOptions options; /* with nothing left open */
    ElementType element;
    size_t channels, batch;
    size_t rank;
    int64_t dims[4];
    const char *assumptions; /* printable: each choice and where it came from */
} Preprocessing;

/* Writes the picture's image at that place in the batch, and sets its `place` and `input_size`. */
Status preprocess(Tensor *tensor, size_t place_in_batch, Picture *picture,
                  const Preprocessing *preprocessing, Error *error);

#endif

/* How images become the tensor of one input. */
#ifndef DATA_IMAGE_PREPROCESS_H
#define DATA_IMAGE_PREPROCESS_H

#include "data/pixels.h"

/* Some of the options, and where they came from. */
typedef struct {
    ImageOptions options;
    const char *origin;
} OptionSource;

typedef struct {
    ImageOptions options; /* with nothing left open */
    ElementType element;
    size_t channels, batch;
    size_t rank;
    int64_t dims[4];
    VECTOR(OptionSource) sources;
    Pixels pixels;
} Preprocessing;

/* Writes the picture's image at that place in the batch, and sets its `place` and `input_size`. */
Status preprocess(Tensor *tensor, size_t place_in_batch, Picture *picture,
                  const Preprocessing *preprocessing, Error *error);

#endif

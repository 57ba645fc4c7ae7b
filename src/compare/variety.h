/* Whether samples differ enough, and the reference's outputs with them, to be evidence. */
#ifndef COMPARE_VARIETY_H
#define COMPARE_VARIETY_H

#include "data/dataset.h"

enum { PROBED_PIXELS = 1024 };

typedef struct {
    uint64_t inputs; /* a hash */
    bool is_blank;   /* every input is one value, or one colour */
    bool has_pixels; /* it is one picture, with contrast among these */
    uint8_t pixels[PROBED_PIXELS];
} SampleTraits;

SampleTraits sample_traits(const Sample *sample);
/* Equal, or one picture saved twice. */
bool samples_are_alike(const SampleTraits *a, const SampleTraits *b);

/* Equal for equal elements. */
uint64_t tensors_hash(const TensorList *tensors);

#endif

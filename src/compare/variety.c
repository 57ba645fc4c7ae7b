#include "compare/variety.h"

#include <stdlib.h>

#include "compare/excerpt.h"

/* In levels of a pixel: what a codec or a sensor adds to a flat colour, and to an edge. */
enum { FLAT_NOISE = 4, EDGE_NOISE = 24, LEAST_CONTRAST = 64 };

uint64_t tensors_hash(const TensorList *tensors)
{
    /* Each step can be undone, so outputs that differ in one word never collide. */
    const uint64_t odd = 0x9E3779B97F4A7C15U;
    uint64_t hash = 1;
    for (size_t i = 0; i < tensors->count; i++) {
        Bytes bytes = tensors->items[i].tensor ? tensors->items[i].tensor->payload : (Bytes){0};
        for (size_t at = 0; at < bytes.size; at += sizeof(uint64_t)) {
            uint64_t word = 0;
            if (bytes.size - at >= sizeof word)
                memcpy(&word, bytes.data + at, sizeof word);
            else
                memcpy(&word, bytes.data + at, bytes.size - at);
            hash = (hash << 29 | hash >> 35) * odd + word;
        }
    }
    return hash;
}

static bool is_flat_image(const Image *image)
{
    for (size_t i = 0; i < image->width * image->height * RGB_CHANNELS; i++)
        if (abs(image->pixels[i] - image->pixels[i % RGB_CHANNELS]) > FLAT_NOISE)
            return false;
    return true;
}

static bool is_blank(const Sample *sample)
{
    for (size_t i = 0; i < sample->pictures.count; i++)
        if (!is_flat_image(&sample->pictures.items[i].image))
            return false;
    if (sample->pictures.count > 0)
        return true;
    bool has_array = false;
    for (size_t i = 0; i < sample->inputs.count; i++) {
        const Tensor *input = sample->inputs.items[i].tensor;
        for (size_t k = 1; k < input->count; k++)
            if (tensor_real(input, k) != tensor_real(input, 0))
                return false;
        has_array |= input->count > 1;
    }
    return has_array;
}

SampleTraits sample_traits(const Sample *sample)
{
    SampleTraits traits = {tensors_hash(&sample->inputs), .is_blank = is_blank(sample)};
    if (sample->pictures.count != 1 || sample->inputs.count != 1)
        return traits;
    const Image *image = &sample->pictures.items[0].image;
    size_t size = image->width * image->height * RGB_CHANNELS, count = MIN(size, PROBED_PIXELS);
    int least = UINT8_MAX, greatest = 0;
    for (size_t i = 0; i < count; i++) {
        traits.pixels[i] = image->pixels[spread_index(i, count, size)];
        least = MIN(least, traits.pixels[i]);
        greatest = MAX(greatest, traits.pixels[i]);
    }
    traits.has_pixels = greatest - least >= LEAST_CONTRAST;
    return traits;
}

bool samples_are_alike(const SampleTraits *a, const SampleTraits *b)
{
    bool look_alike = a->has_pixels && b->has_pixels;
    for (size_t i = 0; look_alike && i < PROBED_PIXELS; i++)
        look_alike = abs(a->pixels[i] - b->pixels[i]) <= EDGE_NOISE;
    return look_alike || a->inputs == b->inputs;
}

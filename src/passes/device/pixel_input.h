/* Letting a model take pixels as a camera or a decoder gives them. */
#ifndef PASSES_DEVICE_PIXEL_INPUT_H
#define PASSES_DEVICE_PIXEL_INPUT_H

#include "passes/pass.h"

enum { MOST_PIXEL_CHANNELS = 3 };

/* An input of images, which holds `pixel * gain + offset` for each channel. */
typedef struct {
    const char *name;
    bool is_planar; /* its channels come before its rows */
    size_t channels;
    double gains[MOST_PIXEL_CHANNELS], offsets[MOST_PIXEL_CHANNELS];
} ImageInput;

typedef VECTOR(ImageInput) ImageInputs;

/* Each keeps its name and its order of channels, and becomes uint8 with the channels last. */
Status model_take_pixels(Model *model, const ImageInputs *inputs, ChangeLog *log, Error *error);

#endif

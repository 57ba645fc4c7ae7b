/* Where samples come from and how images become tensors. Zeroed options leave it all to the model.
 */
#ifndef DATA_OPTIONS_H
#define DATA_OPTIONS_H

#include "base/vector.h"

enum { MOST_CHANNELS = 3 };

typedef enum { PRESET_AUTO, PRESET_ULTRALYTICS, PRESET_MMYOLO, PRESET_IMAGENET } Preset;
typedef enum { RESIZE_AUTO, RESIZE_LETTERBOX, RESIZE_STRETCH, RESIZE_CROP } ResizeMode;
typedef enum { CHANNELS_AUTO, CHANNELS_RGB, CHANNELS_BGR } ChannelOrder;
typedef enum { LAYOUT_AUTO, LAYOUT_NCHW, LAYOUT_NHWC } PixelLayout;
typedef enum { SPLIT_AUTO, SPLIT_TRAIN, SPLIT_VAL, SPLIT_TEST } Split;

typedef struct {
    size_t height, width;
} ImageSize;

/* In the order of the model's channels. */
typedef struct {
    size_t count; /* 0 when not given, 1 for all channels, or 3 */
    double values[MOST_CHANNELS];
} ChannelValues;

typedef struct {
    Preset preset;
    ImageSize size;
    ResizeMode resize;
    ChannelOrder channels;
    PixelLayout layout;
    /* A value is (pixel * scale - mean) / std. */
    double scale;
    ChannelValues mean, std;
} ImageOptions;

typedef struct {
    StringList sources; /* PATH, or NAME=PATH for one input */
    bool random;        /* seeded noise in place of sources */
    size_t limit;       /* 0 is all; for noise, a few */
    Split split;        /* of a data.yaml */
    bool calibrating;   /* SPLIT_AUTO then prefers train to val */
    ImageOptions image;
} DataOptions;

#endif

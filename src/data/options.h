/* Where samples come from and how images become tensors. Zeroed options leave it all to the model.
 */
#ifndef DATA_OPTIONS_H
#define DATA_OPTIONS_H

#include "base/table.h"
#include "base/text.h"
#include "base/vector.h"

enum { MOST_CHANNELS = 3, MOST_IMAGE_SIDE = 16000 };

typedef enum { PRESET_AUTO, PRESET_ULTRALYTICS, PRESET_MMYOLO, PRESET_IMAGENET } Preset;
typedef enum { RESIZE_AUTO, RESIZE_LETTERBOX, RESIZE_STRETCH, RESIZE_CROP } ResizeMode;
typedef enum { INTERPOLATION_AUTO, INTERPOLATION_OPENCV, INTERPOLATION_PILLOW } Interpolation;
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

static inline double channel_value(const ChannelValues *channels, size_t channel, double fallback)
{
    return channels->count == 0 ? fallback : channels->values[MIN(channel, channels->count - 1)];
}

typedef struct {
    Preset preset;
    ResizeMode resize;
    ImageSize size;
    double crop_fraction;        /* of the image's shorter side that a crop keeps */
    Interpolation interpolation; /* if left open, Pillow's for a crop and else OpenCV's */
    ChannelOrder channels;
    PixelLayout layout;
    /* A value is (pixel * scale - mean) / std. */
    double scale;
    ChannelValues mean, std;
} ImageOptions;

/* A pipe can be read only once, but the samples may be listed for several models. */
typedef struct {
    Arena *arena;
    Table contents; /* from paths to Bytes */
} PipeCache;

typedef struct {
    StringList sources; /* PATH, or NAME=PATH for one input */
    size_t limit;       /* 0 is all; for noise, a few */
    Split split;        /* of a data.yaml */
    bool random;        /* seeded noise in place of sources */
    bool calibrating;   /* SPLIT_AUTO is then train, not val */
    ImageOptions image;
    PipeCache *pipes; /* may be NULL */
} DataOptions;

/* The words of the enumerations above, in their order. */
#define PRESET_WORDS "auto|ultralytics|mmyolo|imagenet"
#define RESIZE_WORDS "auto|letterbox|stretch|crop"
#define INTERPOLATION_WORDS "auto|opencv|pillow"
#define CHANNEL_WORDS "auto|rgb|bgr"
#define LAYOUT_WORDS "auto|nchw|nhwc"
#define SPLIT_WORDS "auto|train|val|test"

/* Sets what the option of that name, such as "size", stands for. */
Status image_options_set(ImageOptions *options, const char *name, const char *value, Error *error);
/* Appends the options that are set, each after a space, as they would be typed. */
void text_append_image_options(Text *text, const ImageOptions *options);
/* Reads such a line back. */
Status image_options_parse(ImageOptions *options, Arena *arena, const char *line, Error *error);
/* Takes from `defaults` what is not set, and returns what was taken. */
ImageOptions image_options_fill(ImageOptions *options, const ImageOptions *defaults);

#endif

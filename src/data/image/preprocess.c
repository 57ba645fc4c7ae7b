#include "data/image/preprocess.h"

#include <math.h>

#include "data/image/resize.h"

enum { LETTERBOX_GREY = 114, LEVELS = 256 };

/* The sizes are rounded as Ultralytics and torchvision round them. */
static Rectangle place_image(const Image *image, const ImageOptions *options)
{
    double width = (double)options->size.width, height = (double)options->size.height;
    if (options->resize == RESIZE_STRETCH)
        return (Rectangle){0, 0, (float)width, (float)height};
    double across = width / (double)image->width, down = height / (double)image->height;
    if (options->resize == RESIZE_LETTERBOX) {
        double inner_width = MAX(nearbyint((double)image->width * MIN(across, down)), 1);
        double inner_height = MAX(nearbyint((double)image->height * MIN(across, down)), 1);
        return (Rectangle){(float)floor((width - inner_width) / 2),
                           (float)floor((height - inner_height) / 2), (float)inner_width,
                           (float)inner_height};
    }
    double outer_width = floor(width / options->crop_fraction);
    double outer_height = floor(height / options->crop_fraction);
    if (across >= down)
        outer_height =
            MAX(floor(outer_width * (double)image->height / (double)image->width), height);
    else
        outer_width =
            MAX(floor(outer_height * (double)image->width / (double)image->height), width);
    return (Rectangle){(float)-nearbyint((outer_width - width) / 2),
                       (float)-nearbyint((outer_height - height) / 2), (float)outer_width,
                       (float)outer_height};
}

/* ITU-R BT.601 luma, left in each pixel's first channel. */
static void make_grey(Image *image)
{
    static const uint32_t red = 19595, green = 38470, blue = 7471, whole = 1 << 16;
    uint8_t *pixel = image->pixels;
    for (size_t i = 0; i < image->width * image->height; i++, pixel += RGB_CHANNELS)
        pixel[0] =
            (uint8_t)((pixel[0] * red + pixel[1] * green + pixel[2] * blue + whole / 2) / whole);
}

static double saturate(double value, ElementType element)
{
    double levels = ldexp(1, (int)element_bits(element));
    double least = element_is_signed_integer(element) ? -levels / 2 : 0;
    return MIN(MAX(nearbyint(value), least), least + levels - 1);
}

/* The element for each level of one channel. */
static void fill_table(Tensor *table, const ImageOptions *options, size_t channel)
{
    for (size_t level = 0; level < LEVELS; level++) {
        double value =
            ((double)level * options->scale - channel_value(&options->mean, channel, 0)) /
            channel_value(&options->std, channel, 1);
        tensor_set_real(table, level,
                        element_is_float(table->type) ? value : saturate(value, table->type));
    }
}

/* Inlined with a constant `size`, the copy is one move. */
static inline void look_up(uint8_t *out, size_t stride, const uint8_t *table, size_t size,
                           const uint8_t *levels, size_t count)
{
    for (size_t i = 0; i < count; i++)
        memcpy(out + i * stride, table + levels[i * RGB_CHANNELS] * size, size);
}

static void write_channels(uint8_t *out, Tensor *table, const Image *canvas,
                           const Preprocessing *preprocessing)
{
    const ImageOptions *options = &preprocessing->options;
    size_t size = table->payload.size / LEVELS, count = canvas->width * canvas->height;
    bool is_planar = options->layout == LAYOUT_NCHW;
    size_t stride = is_planar ? size : size * preprocessing->channels;
    for (size_t channel = 0; channel < preprocessing->channels; channel++) {
        fill_table(table, options, channel);
        size_t source =
            options->channels == CHANNELS_BGR ? preprocessing->channels - 1 - channel : channel;
        uint8_t *first = out + channel * (is_planar ? count * size : size);
        if (size == sizeof(float))
            look_up(first, stride, table->payload.data, sizeof(float), canvas->pixels + source,
                    count);
        else if (size == 1)
            look_up(first, stride, table->payload.data, 1, canvas->pixels + source, count);
        else
            look_up(first, stride, table->payload.data, size, canvas->pixels + source, count);
    }
}

static Status convert(uint8_t *out, Arena *scratch, const Picture *picture,
                      const Preprocessing *preprocessing, Error *error)
{
    ImageSize size = picture->input_size;
    Image canvas = {size.width, size.height,
                    arena_alloc(scratch, size.width * size.height, RGB_CHANNELS)};
    Tensor *table = tensor_new(scratch, preprocessing->element, 1, (const int64_t[]){LEVELS});
    TRY(arena_status(scratch, error));
    memset(canvas.pixels, LETTERBOX_GREY, size.width * size.height * RGB_CHANNELS);
    /* Detectors are fed by OpenCV, and classifiers, which crop, by Pillow. */
    const ImageOptions *options = &preprocessing->options;
    bool antialias = options->interpolation ? options->interpolation == INTERPOLATION_PILLOW
                                            : options->resize == RESIZE_CROP;
    TRY(image_paste(&canvas, &picture->image, picture->place, antialias, error));
    if (preprocessing->channels == 1)
        make_grey(&canvas);
    write_channels(out, table, &canvas, preprocessing);
    return STATUS_OK;
}

Status preprocess(Tensor *tensor, size_t place_in_batch, Picture *picture,
                  const Preprocessing *preprocessing, Error *error)
{
    picture->input_size = preprocessing->options.size;
    picture->place = place_image(&picture->image, &preprocessing->options);
    uint8_t *out = tensor_data(tensor);
    out += tensor->payload.size / preprocessing->batch * place_in_batch;
    Arena scratch = {0};
    Status status = convert(out, &scratch, picture, preprocessing, error);
    arena_free(&scratch);
    return status;
}

#include "data/image/image.h"

#include <libexif/exif-data.h>

#include "data/image/codecs/codec.h"

enum { MEGAPIXEL = 1000000, UPRIGHT = 1, LAST_ORIENTATION = 8, MOST_EXIF_SIZE = UINT16_MAX };

/* How to find the stored pixel for one of the upright image: mirror first, then swap the axes. */
static const struct {
    bool mirror_x, mirror_y, transpose;
} orientations[LAST_ORIENTATION + 1] = {
    [2] = {true, false, false}, [3] = {true, true, false}, [4] = {false, true, false},
    [5] = {false, false, true}, [6] = {true, false, true}, [7] = {true, true, true},
    [8] = {false, true, true},
};

static const Codec *codec_for(Bytes file)
{
    static const Codec *const codecs[] = {&jpeg_codec, &png_codec, &webp_codec, &bmp_codec,
                                          &tiff_codec};
    for (size_t i = 0; i < COUNT_OF(codecs); i++)
        if (codecs[i]->recognizes(file))
            return codecs[i];
    return NULL;
}

bool image_is_recognized(Bytes file)
{
    return codec_for(file) != NULL;
}

Status image_require_size(const Image *image, Error *error)
{
    if (image->width == 0 || image->height == 0)
        return fail(error, STATUS_INVALID, "the image has no pixels");
    if (image->width > (size_t)MOST_MEGAPIXELS * MEGAPIXEL / image->height)
        return fail(error, STATUS_INVALID, "%zu by %zu pixels is over the limit of %d megapixels",
                    image->width, image->height, MOST_MEGAPIXELS);
    return STATUS_OK;
}

static Status measure(Image *image, Bytes file, Error *error)
{
    if (file.size == 0)
        return fail(error, STATUS_INVALID, "the file is empty");
    const Codec *codec = codec_for(file);
    if (!codec)
        return fail(error, STATUS_INVALID, "the content is not " IMAGE_FORMATS);
    return codec->measure(image, file, error);
}

Status image_check(Bytes file, Error *error)
{
    Image image = {0};
    const Codec *codec = codec_for(file);
    return codec && codec->loads_library ? STATUS_OK : measure(&image, file, error);
}

static Status read_orientation(unsigned *orientation, Bytes tiff, Error *error)
{
    static const char prefix[] = "Exif\0";
    Text block = {0};
    text_append_bytes(&block, prefix, sizeof prefix);
    text_append_bytes(&block, tiff.data, MIN(tiff.size, MOST_EXIF_SIZE));
    ExifData *data = NULL;
    if (!block.failed)
        data = exif_data_new_from_data((const uint8_t *)block.data, (unsigned)block.length);
    text_free(&block);
    if (!data)
        return fail_memory(error);
    const ExifEntry *entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= sizeof(ExifShort))
        *orientation = exif_get_short(entry->data, exif_data_get_byte_order(data));
    exif_data_unref(data);
    return STATUS_OK;
}

Status image_turn_upright(Image *image, Arena *arena, unsigned orientation, Error *error)
{
    if (orientation <= UPRIGHT || orientation > LAST_ORIENTATION)
        return STATUS_OK;
    bool transpose = orientations[orientation].transpose;
    Image turned = {transpose ? image->height : image->width,
                    transpose ? image->width : image->height,
                    arena_alloc(arena, image->width * image->height, RGB_CHANNELS)};
    if (!turned.pixels)
        return fail_memory(error);
    uint8_t *out = turned.pixels;
    for (size_t y = 0; y < turned.height; y++) {
        size_t v = orientations[orientation].mirror_y ? turned.height - 1 - y : y;
        for (size_t x = 0; x < turned.width; x++, out += RGB_CHANNELS) {
            size_t u = orientations[orientation].mirror_x ? turned.width - 1 - x : x;
            size_t stored = transpose ? u * image->width + v : v * image->width + u;
            memcpy(out, image->pixels + stored * RGB_CHANNELS, RGB_CHANNELS);
        }
    }
    *image = turned;
    return STATUS_OK;
}

Status image_decode(Image *image, Arena *arena, Bytes file, Error *error)
{
    TRY(measure(image, file, error));
    image->pixels = arena_alloc(arena, image->width * image->height, RGB_CHANNELS);
    TRY(arena_status(arena, error));
    Bytes exif = {0};
    TRY(codec_for(file)->decode(image, &exif, arena, file, error));
    TRY(arena_status(arena, error));
    unsigned orientation = UPRIGHT;
    if (exif.size > 0)
        TRY(read_orientation(&orientation, exif, error));
    return image_turn_upright(image, arena, orientation, error);
}

#include <limits.h>
#include <stb_image.h>
#include <stdlib.h>

#include "data/bytes.h"
#include "data/image/codecs/codec.h"

/* Offsets in the file. The oldest kind of header has 16-bit sizes and ends sooner. */
enum { PIXELS_FIELD = 10, HEADER_SIZE_FIELD = 14, WIDTH_FIELD = 18, OLDEST_HEADER_SIZE = 12 };
enum { COMPRESSION_FIELD = 30, UNCOMPRESSED = 0, BIT_FIELDS = 3, ROW_ALIGNMENT_BITS = 32 };
enum { TRUE_COLOUR_DEPTH = 24 };

static uint32_t read_field(Bytes file, size_t offset)
{
    return bytes_little_endian(file, offset, sizeof(uint32_t));
}

static bool recognizes(Bytes file)
{
    static const uint32_t header_sizes[] = {OLDEST_HEADER_SIZE, 40, 56, 108, 124};
    for (size_t i = 0; i < COUNT_OF(header_sizes); i++)
        if (read_field(file, HEADER_SIZE_FIELD) == header_sizes[i])
            return bytes_have(file, 0, "BM");
    return false;
}

/* stb_image would fill what a cut-off file lacks with black. */
static Status measure(Image *image, Bytes file, Error *error)
{
    bool is_oldest = read_field(file, HEADER_SIZE_FIELD) == OLDEST_HEADER_SIZE;
    size_t field = is_oldest ? sizeof(uint16_t) : sizeof(uint32_t);
    image->width = bytes_little_endian(file, WIDTH_FIELD, field);
    image->height = (size_t)llabs((int32_t)bytes_little_endian(file, WIDTH_FIELD + field, field));
    TRY(image_require_size(image, error));
    uint32_t compression = is_oldest ? UNCOMPRESSED : read_field(file, COMPRESSION_FIELD);
    if (compression != UNCOMPRESSED && compression != BIT_FIELDS)
        return fail(error, STATUS_INVALID, "compressed BMP files are not supported");
    size_t depth_field = WIDTH_FIELD + 2 * field + sizeof(uint16_t);
    size_t depth = bytes_little_endian(file, depth_field, sizeof(uint16_t));
    /* stb_image leaves the last four colours of such a palette unset. */
    if (is_oldest && depth < TRUE_COLOUR_DEPTH)
        return fail(error, STATUS_INVALID, "OS/2 BMP files with a palette are not supported");
    size_t row_bits = image->width * depth;
    size_t row_size = (row_bits + ROW_ALIGNMENT_BITS - 1) / ROW_ALIGNMENT_BITS * sizeof(uint32_t);
    if (row_size == 0 || read_field(file, PIXELS_FIELD) + row_size * image->height > file.size)
        return fail_cut_off(error, "BMP");
    return STATUS_OK;
}

static Status decode(Image *image, Bytes *exif, Arena *arena, Bytes file, Error *error)
{
    (void)exif;
    (void)arena;
    int width = 0, height = 0, channels;
    uint8_t *pixels = stbi_load_from_memory(file.data, (int)MIN(file.size, INT_MAX), &width,
                                            &height, &channels, RGB_CHANNELS);
    bool is_whole = pixels && (size_t)width == image->width && (size_t)height == image->height;
    if (is_whole)
        memcpy(image->pixels, pixels, image->width * image->height * RGB_CHANNELS);
    stbi_image_free(pixels);
    return is_whole ? STATUS_OK : fail(error, STATUS_INVALID, "the BMP file is damaged");
}

const Codec bmp_codec = {recognizes, measure, decode, .loads_library = false};

#include <webp/decode.h>

#include "data/bytes.h"
#include "data/image/codecs/codec.h"

/* A RIFF file is one chunk, which holds a tag and more chunks. Each has a tag and a size. */
enum { TAG_SIZE = 4, CHUNK_HEADER_SIZE = 8, FIRST_CHUNK = 12, EXIF_PREFIX_SIZE = 6 };

static size_t chunk_size(Bytes chunk)
{
    return bytes_little_endian(chunk, TAG_SIZE, sizeof(uint32_t));
}

static bool recognizes(Bytes file)
{
    return bytes_have(file, 0, "RIFF") && bytes_have(file, CHUNK_HEADER_SIZE, "WEBP");
}

static Status measure(Image *image, Bytes file, Error *error)
{
    if (CHUNK_HEADER_SIZE + chunk_size(file) > file.size)
        return fail_cut_off(error, "WebP");
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(file.data, file.size, &features) != VP8_STATUS_OK)
        return fail(error, STATUS_INVALID, "the WebP file has a damaged header");
    if (features.has_animation)
        return fail(error, STATUS_INVALID, "the WebP file is an animation");
    image->width = (size_t)features.width;
    image->height = (size_t)features.height;
    return image_require_size(image, error);
}

static Bytes find_exif(Bytes file)
{
    for (Bytes chunk = bytes_from(file, FIRST_CHUNK); chunk.size > 0;) {
        size_t size = chunk_size(chunk);
        Bytes content = bytes_from(chunk, CHUNK_HEADER_SIZE);
        content.size = MIN(content.size, size);
        if (bytes_have(chunk, 0, "EXIF"))
            return bytes_from(content, bytes_have(content, 0, "Exif") ? EXIF_PREFIX_SIZE : 0);
        chunk = bytes_from(chunk, CHUNK_HEADER_SIZE + size + size % 2);
    }
    return (Bytes){0};
}

static Status decode(Image *image, Bytes *exif, Arena *arena, Bytes file, Error *error)
{
    (void)arena;
    size_t stride = image->width * RGB_CHANNELS;
    if (!WebPDecodeRGBInto(file.data, file.size, image->pixels, stride * image->height,
                           (int)stride))
        return fail(error, STATUS_INVALID, "the WebP file is damaged");
    *exif = find_exif(file);
    return STATUS_OK;
}

const Codec webp_codec = {recognizes, measure, decode, .loads_library = false};

/* Image files as upright 8-bit RGB. */
#ifndef DATA_IMAGE_IMAGE_H
#define DATA_IMAGE_IMAGE_H

#include "base/text.h"

#define IMAGE_FORMATS "JPEG, PNG, BMP, WebP or TIFF"

enum { RGB_CHANNELS = 3, MOST_MEGAPIXELS = 256 };

/* Rows from the top, without padding. */
typedef struct {
    size_t width, height;
    uint8_t *pixels;
} Image;

typedef struct {
    float left, top, width, height;
} Rectangle;

/* By the first bytes alone. */
bool image_is_recognized(Bytes file);
/* Finds a cut-off file, a bad header or an excessive size without decoding; not in TIFF. */
Status image_check(Bytes file, Error *error);
/* Applies the EXIF orientation and treats alpha as OpenCV does. Damage is STATUS_INVALID. */
Status image_decode(Image *image, Arena *arena, Bytes file, Error *error);

/* Appends the bytes of a JPEG file. */
Status image_encode_jpeg(Text *file, const Image *image, int quality, Error *error);

#endif

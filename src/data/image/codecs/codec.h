/* What image.c needs of each file format. */
#ifndef DATA_IMAGE_CODECS_CODEC_H
#define DATA_IMAGE_CODECS_CODEC_H

#include "data/image/image.h"

typedef struct {
    bool (*recognizes)(Bytes file);
    /* Sets the size. Fails if the file is cut off, or too short to hold so many pixels. */
    Status (*measure)(Image *image, Bytes file, Error *error);
    /* Fills the pixels of a measured image. `exif` gets the TIFF structure, if there is one. */
    Status (*decode)(Image *image, Bytes *exif, Arena *arena, Bytes file, Error *error);
    bool loads_library; /* so that a file is not measured until it is decoded */
} Codec;

extern const Codec bmp_codec, jpeg_codec, png_codec, tiff_codec, webp_codec;

Status image_require_size(const Image *image, Error *error);
/* `orientation` is as EXIF and TIFF number them. */
Status image_turn_upright(Image *image, Arena *arena, unsigned orientation, Error *error);

#define fail_cut_off(error, format)                                                                \
    fail((error), STATUS_INVALID, "the %s file is cut off", (format))

#endif

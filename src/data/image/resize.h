/* Scaling images. */
#ifndef DATA_IMAGE_RESIZE_H
#define DATA_IMAGE_RESIZE_H

#include "data/image/image.h"

/*
 * Scales the image into `place`, which has whole numbers and may reach outside the canvas.
 * Bilinear: as Pillow does it when `antialias` is set, otherwise as OpenCV does.
 */
Status image_paste(Image *canvas, const Image *image, Rectangle place, bool antialias,
                   Error *error);
/* Bilinear, averaging over all that a pixel covers when shrinking. */
Status image_resize(Image *resized, Arena *arena, const Image *image, size_t width, size_t height,
                    Error *error);

#endif

/* Sample files of every kind, made with the codecs themselves in the test's own folder. */
#ifndef TESTS_DATA_FILES_H
#define TESTS_DATA_FILES_H

#include "data/dataset.h"
#include "tests/support/sketch.h"
#include "tests/support/test.h"

#define TEXT(string) ((Bytes){(const uint8_t *)(string), sizeof(string) - 1})

/* Makes the folders on the way, and returns the full path. */
const char *put_file(const char *name, Bytes content);
const char *put_text(const char *name, const char *text);

Image solid_image(size_t width, size_t height, uint8_t red, uint8_t green, uint8_t blue);

typedef enum { JPEG_PLAIN, JPEG_PROGRESSIVE, JPEG_GREY, JPEG_CMYK, JPEG_YCCK } JpegKind;

/* An orientation of 0 writes no EXIF. Grey kinds store the red channel. */
Bytes make_jpeg(const Image *image, JpegKind kind, int orientation);
Bytes make_png(const Image *image, int colour_type, int depth, bool is_interlaced, int orientation);
Bytes make_webp(const Image *image, int orientation);
Bytes make_bmp(const Image *image, int depth, bool is_top_down);

typedef enum { TIFF_PLAIN, TIFF_GREY, TIFF_PACKED_ALPHA, TIFF_DEEP_BIG } TiffKind;

Bytes make_tiff(const Image *image, TiffKind kind, int orientation);

/* A PNG file whose pixels are all that grey. */
const char *put_grey(const char *name, uint8_t level);

/* `type` and `shape` are as NumPy writes them: "<f4", "(2, 3)". */
Bytes make_npy(const char *type, const char *shape, bool is_column_major, const void *data,
               size_t size);

typedef struct {
    const char *name;
    Bytes content;
} Member;

const char *put_zip(const char *name, const Member *members, size_t count, bool is_compressed);

/* With one --data argument for each path before the NULL. */
DataOptions data_from(const char *path, ...);
/* Opens it and frees it; a failure is left in test_error. */
Status try_open(const Model *model, DataOptions options);
Sample load_sample(Dataset *dataset, size_t index);
/* The first element of each input of each sample, such as "10+11 20+21; 1 skipped". */
const char *first_values(const Model *model, const DataOptions *options);
/* A model that takes the pixels as they are, and its first_values from one path. */
Model *pixel_model(void);
const char *values_from(const char *path);

#endif

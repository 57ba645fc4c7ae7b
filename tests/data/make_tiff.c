#include <tiffio.h>

#include "base/mapping.h"
#include "tests/data/files.h"

Bytes make_tiff(const Image *image, TiffKind kind, int orientation)
{
    size_t channels = kind == TIFF_GREY ? 1 : kind == TIFF_PACKED_ALPHA ? 4 : 3;
    size_t size = kind == TIFF_DEEP_BIG ? 2 : 1;
    TIFF *tiff = TIFFOpen(test_path(".tif"), kind == TIFF_DEEP_BIG ? "w8b" : "w");
    ck_assert_ptr_nonnull(tiff);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, (uint32_t)image->width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, (uint32_t)image->height);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, (int)channels);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, (int)size * 8);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 5);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC,
                 channels == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    if (orientation <= ORIENTATION_LEFTBOT)
        TIFFSetField(tiff, TIFFTAG_ORIENTATION, orientation);
    if (kind == TIFF_PACKED_ALPHA) {
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &(uint16_t){EXTRASAMPLE_UNASSALPHA});
        TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
    }
    uint8_t *row = arena_alloc(&test_arena, image->width * channels, size);
    for (size_t y = 0; y < image->height; y++) {
        for (size_t x = 0; x < image->width; x++)
            for (size_t c = 0; c < channels; c++)
                memset(row + (x * channels + c) * size,
                       c < 3 ? image->pixels[(y * image->width + x) * 3 + c] : 100, size);
        ck_assert_int_eq(TIFFWriteScanline(tiff, row, (uint32_t)y, 0), 1);
    }
    TIFFClose(tiff);
    Mapping file;
    assert_ok(mapping_open(&file, test_path(".tif"), &test_error));
    Bytes bytes = {arena_copy(&test_arena, file.bytes.data, file.bytes.size, 1), file.bytes.size};
    mapping_close(&file);
    return bytes;
}

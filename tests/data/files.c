#include "tests/data/files.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <webp/encode.h>
#include <zip.h>

#include <jpeglib.h>

static Bytes keep(Text *text)
{
    Bytes bytes = {arena_copy(&test_arena, text->data, text->length, 1), text->length};
    text_free(text);
    return bytes;
}

static void append_number(Text *text, uint32_t number, size_t size)
{
    for (size_t i = 0; i < size; i++)
        text_append_bytes(text, &(uint8_t){(uint8_t)(number >> 8 * i)}, 1);
}

const char *put_file(const char *name, Bytes content)
{
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++)
        mkdir(test_path(arena_strndup(&test_arena, name, (size_t)(slash - name))), S_IRWXU);
    FILE *file = fopen(test_path(name), "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert(content.size == 0 || fwrite(content.data, content.size, 1, file) == 1);
    fclose(file);
    return test_path(name);
}

const char *put_text(const char *name, const char *text)
{
    return put_file(name, (Bytes){(const uint8_t *)text, strlen(text)});
}

Image solid_image(size_t width, size_t height, uint8_t red, uint8_t green, uint8_t blue)
{
    Image image = {width, height, arena_alloc(&test_arena, width * height, RGB_CHANNELS)};
    for (size_t i = 0; i < width * height; i++)
        memcpy(image.pixels + i * RGB_CHANNELS, (uint8_t[]){red, green, blue}, RGB_CHANNELS);
    return image;
}

/* A big-endian TIFF structure with one entry. */
static Bytes make_exif(const char *prefix, size_t prefix_size, int orientation)
{
    static const char start[] = "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
    Text text = {0};
    text_append_bytes(&text, prefix, prefix_size);
    text_append_bytes(&text, start, sizeof start - 1);
    append_number(&text, (uint32_t)orientation, 3);
    append_number(&text, 0, 4);
    return keep(&text);
}

Bytes make_jpeg(const Image *image, JpegKind kind, int orientation)
{
    struct jpeg_compress_struct info;
    struct jpeg_error_mgr handlers;
    info.err = jpeg_std_error(&handlers);
    jpeg_create_compress(&info);
    unsigned char *buffer = NULL;
    unsigned long size = 0;
    jpeg_mem_dest(&info, &buffer, &size);
    size_t channels = kind >= JPEG_CMYK ? 4 : kind == JPEG_GREY ? 1 : 3;
    info.image_width = (JDIMENSION)image->width;
    info.image_height = (JDIMENSION)image->height;
    info.input_components = (int)channels;
    info.in_color_space = kind >= JPEG_CMYK   ? JCS_CMYK
                          : kind == JPEG_GREY ? JCS_GRAYSCALE
                                              : JCS_RGB;
    jpeg_set_defaults(&info);
    if (kind == JPEG_YCCK)
        jpeg_set_colorspace(&info, JCS_YCCK);
    for (size_t i = 0; i < channels; i++)
        info.comp_info[i].h_samp_factor = info.comp_info[i].v_samp_factor = 1;
    jpeg_set_quality(&info, 100, TRUE);
    if (kind == JPEG_PROGRESSIVE)
        jpeg_simple_progression(&info);
    jpeg_start_compress(&info, TRUE);
    Bytes exif = make_exif("Exif\0", sizeof "Exif\0", orientation);
    if (orientation)
        jpeg_write_marker(&info, JPEG_APP0 + 1, exif.data, (unsigned)exif.size);
    JSAMPROW row = arena_alloc(&test_arena, image->width, channels);
    for (size_t y = 0; y < image->height; y++) {
        for (size_t x = 0; x < image->width; x++)
            for (size_t c = 0; c < channels; c++)
                row[x * channels + c] = c < 3 ? image->pixels[(y * image->width + x) * 3 + c] : 255;
        jpeg_write_scanlines(&info, &row, 1);
    }
    jpeg_finish_compress(&info);
    jpeg_destroy_compress(&info);
    Bytes file = {arena_copy(&test_arena, buffer, size, 1), size};
    free(buffer);
    return file;
}

static void append_png_bytes(png_structp png, png_bytep data, size_t size)
{
    text_append_bytes(png_get_io_ptr(png), data, size);
}

static uint8_t palette_index(png_color *palette, int *count, const uint8_t *pixel)
{
    int index = 0;
    while (index < *count && memcmp(&palette[index], pixel, RGB_CHANNELS) != 0)
        index++;
    palette[index] = (png_color){pixel[0], pixel[1], pixel[2]};
    *count = MAX(*count, index + 1);
    return (uint8_t)index;
}

Bytes make_png(const Image *image, int colour_type, int depth, bool is_interlaced, int orientation)
{
    Text text = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &text, append_png_bytes, NULL);
    png_set_IHDR(png, info, (uint32_t)image->width, (uint32_t)image->height, depth, colour_type,
                 is_interlaced, 0, 0);
    png_color palette[PNG_MAX_PALETTE_LENGTH];
    int colours = 0;
    size_t channels = png_get_channels(png, info), size = depth == 16 ? 2 : 1;
    png_bytep *rows = ARENA_ARRAY(&test_arena, png_bytep, image->height);
    for (size_t y = 0; y < image->height; y++) {
        uint8_t *out = rows[y] = arena_alloc(&test_arena, image->width * channels, size);
        for (size_t x = 0; x < image->width; x++) {
            const uint8_t *pixel = image->pixels + (y * image->width + x) * RGB_CHANNELS;
            for (size_t c = 0; c < channels; c++, out += size) {
                bool is_alpha = (colour_type & PNG_COLOR_MASK_ALPHA) && c == channels - 1;
                memset(out,
                       is_alpha ? 99
                       : colour_type == PNG_COLOR_TYPE_PALETTE
                           ? palette_index(palette, &colours, pixel)
                           : pixel[c],
                       size);
            }
        }
    }
    if (colours > 0) {
        png_set_PLTE(png, info, palette, colours);
        png_set_tRNS(png, info, (png_byte[]){0}, 1, NULL);
    }
    Bytes exif = make_exif("", 0, orientation);
    if (orientation)
        png_set_eXIf_1(png, info, (uint32_t)exif.size, (png_bytep)exif.data);
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_PACKING, NULL);
    png_destroy_write_struct(&png, &info);
    return keep(&text);
}

Bytes make_webp(const Image *image, int orientation)
{
    enum { RIFF_HEADER_SIZE = 12, EXTENDED_HEADER_SIZE = 10, HAS_EXIF = 8 };
    uint8_t *simple;
    size_t size = WebPEncodeLosslessRGB(image->pixels, (int)image->width, (int)image->height,
                                        (int)image->width * RGB_CHANNELS, &simple);
    Text text = {0};
    if (orientation) {
        Bytes exif = make_exif("", 0, orientation);
        text_append(&text, "RIFF");
        append_number(&text, (uint32_t)(size + EXTENDED_HEADER_SIZE + 8 + exif.size), 4);
        text_append(&text, "WEBPVP8X");
        append_number(&text, EXTENDED_HEADER_SIZE, 4);
        append_number(&text, HAS_EXIF, 4);
        append_number(&text, (uint32_t)image->width - 1, 3);
        append_number(&text, (uint32_t)image->height - 1, 3);
        text_append_bytes(&text, simple + RIFF_HEADER_SIZE, size - RIFF_HEADER_SIZE);
        text_append(&text, "EXIF");
        append_number(&text, (uint32_t)exif.size, 4);
        text_append_bytes(&text, exif.data, exif.size);
    } else {
        text_append_bytes(&text, simple, size);
    }
    WebPFree(simple);
    return keep(&text);
}

Bytes make_bmp(const Image *image, int depth, bool is_top_down)
{
    enum { HEADERS_SIZE = 54, INFO_SIZE = 40 };
    uint32_t width = (uint32_t)image->width, height = (uint32_t)image->height;
    const uint32_t fields[] = {0,
                               0,
                               HEADERS_SIZE,
                               INFO_SIZE,
                               width,
                               is_top_down ? -height : height,
                               1 | (uint32_t)depth << 16,
                               0,
                               0,
                               0,
                               0,
                               0,
                               0};
    Text text = {0};
    text_append(&text, "BM");
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        append_number(&text, fields[i], 4);
    for (size_t y = 0; y < height; y++) {
        const uint8_t *pixel =
            image->pixels + (is_top_down ? y : height - 1 - y) * width * RGB_CHANNELS;
        for (size_t x = 0; x < width; x++, pixel += RGB_CHANNELS)
            text_append_bytes(&text, (uint8_t[]){pixel[2], pixel[1], pixel[0], 99},
                              (size_t)depth / 8);
        append_number(&text, 0, (4 - (text.length - HEADERS_SIZE) % 4) % 4);
    }
    return keep(&text);
}

const char *put_grey(const char *name, uint8_t level)
{
    Image image = solid_image(4, 4, level, level, level);
    return put_file(name, make_png(&image, PNG_COLOR_TYPE_RGB, 8, false, 0));
}

Bytes make_npy(const char *type, const char *shape, bool is_column_major, const void *data,
               size_t size)
{
    const char *header =
        arena_printf(&test_arena, "{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n", type,
                     is_column_major ? "True" : "False", shape);
    Text text = {0};
    text_append(&text, "\x93NUMPY");
    append_number(&text, 1, 2);
    append_number(&text, (uint32_t)strlen(header), 2);
    text_append(&text, header);
    text_append_bytes(&text, data, size);
    return keep(&text);
}

const char *put_zip(const char *name, const Member *members, size_t count, bool is_compressed)
{
    const char *path = put_text(name, "");
    zip_t *archive = zip_open(path, ZIP_TRUNCATE, NULL);
    for (size_t i = 0; i < count; i++) {
        zip_source_t *source =
            zip_source_buffer(archive, members[i].content.data, members[i].content.size, 0);
        ck_assert_int_eq(zip_file_add(archive, members[i].name, source, 0), i);
        zip_set_file_compression(archive, i, is_compressed ? ZIP_CM_DEFLATE : ZIP_CM_STORE, 0);
    }
    ck_assert_int_eq(zip_close(archive), 0);
    return path;
}

DataOptions data_from(const char *path, ...)
{
    DataOptions options = {0};
    va_list arguments;
    va_start(arguments, path);
    for (; path; path = va_arg(arguments, const char *))
        VECTOR_PUSH(&test_arena, &options.sources, path);
    va_end(arguments);
    return options;
}

Sample load_sample(Dataset *dataset, size_t index)
{
    Sample sample;
    assert_ok(dataset_load(&sample, &test_arena, dataset, index, &test_error));
    return sample;
}

const char *first_values(const Model *model, const DataOptions *options)
{
    Dataset *dataset;
    assert_ok(dataset_open(&dataset, model, options, &test_error));
    Text text = {0};
    for (size_t i = 0; i < dataset_count(dataset); i++) {
        Sample sample = load_sample(dataset, i);
        for (size_t k = 0; k < sample.inputs.count; k++)
            text_printf(&text, "%s%g",
                        k > 0             ? "+"
                        : text.length > 0 ? " "
                                          : "",
                        tensor_real(sample.inputs.items[k].tensor, 0));
    }
    size_t skipped = dataset_skipped(&test_arena, dataset).count;
    if (skipped > 0)
        text_printf(&text, "; %zu skipped", skipped);
    dataset_free(dataset);
    return text_finish(&text, &test_arena);
}

Status try_open(const Model *model, DataOptions options)
{
    Dataset *dataset;
    Status status = dataset_open(&dataset, model, &options, &test_error);
    dataset_free(dataset);
    return status;
}

Model *pixel_model(void)
{
    return sketch("input x uint8[1,3,4,4]; y = Identity(x); output y");
}

const char *values_from(const char *path)
{
    DataOptions options = data_from(path, NULL);
    return first_values(pixel_model(), &options);
}

#include <png.h>

#include "data/bytes.h"
#include "data/image/codecs/codec.h"

typedef struct {
    png_structp png;
    png_infop info;
    Bytes rest;
} Reader;

static _Noreturn void give_up(png_structp png, const char *reason)
{
    error_set(png_get_error_ptr(png), STATUS_INVALID, "the PNG file is damaged: %s", reason);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, const char *warning)
{
    (void)png;
    (void)warning;
}

static void supply(png_structp png, png_bytep out, size_t size)
{
    Reader *reader = png_get_io_ptr(png);
    if (size > reader->rest.size)
        give_up(png, "it is cut off");
    if (size > 0)
        memcpy(out, reader->rest.data, size);
    reader->rest = bytes_from(reader->rest, size);
}

static Status read_header(Reader *reader, Bytes file, Error *error)
{
    reader->rest = file;
    reader->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, give_up, ignore_warning);
    reader->info = png_create_info_struct(reader->png);
    if (!reader->info)
        return fail_memory(error);
    if (setjmp(png_jmpbuf(reader->png)))
        return STATUS_INVALID;
    png_set_read_fn(reader->png, reader, supply);
    /* Comments and profiles may unpack to any size, and are of no use here. */
    png_set_keep_unknown_chunks(reader->png, PNG_HANDLE_CHUNK_NEVER,
                                (png_const_bytep) "zTXt\0iTXt\0iCCP", 3);
    png_read_info(reader->png, reader->info);
    return STATUS_OK;
}

static Status check_rows(Image *image, const Reader *reader, Error *error)
{
    image->width = png_get_image_width(reader->png, reader->info);
    image->height = png_get_image_height(reader->png, reader->info);
    TRY(image_require_size(image, error));
    size_t unpacked = png_get_rowbytes(reader->png, reader->info) * image->height;
    if (!bytes_contain(reader->rest, "IEND") || unpacked / MOST_DEFLATE_RATIO > reader->rest.size)
        return fail_cut_off(error, "PNG");
    return STATUS_OK;
}

static Status measure(Image *image, Bytes file, Error *error)
{
    Reader reader = {0};
    Status status = read_header(&reader, file, error);
    if (status == STATUS_OK)
        status = check_rows(image, &reader, error);
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
    return status;
}

static void read_rows(Image *image, png_structp png, png_infop info)
{
    png_set_expand(png);
    png_set_strip_16(png);
    png_set_strip_alpha(png);
    png_set_gray_to_rgb(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < image->height; y++)
            png_read_row(png, image->pixels + y * image->width * RGB_CHANNELS, NULL);
    png_read_end(png, info);
}

static Status read_pixels(Image *image, const Reader *reader)
{
    if (setjmp(png_jmpbuf(reader->png)))
        return STATUS_INVALID;
    read_rows(image, reader->png, reader->info);
    return STATUS_OK;
}

static Status decode(Image *image, Bytes *exif, Arena *arena, Bytes file, Error *error)
{
    Reader reader = {0};
    Status status = read_header(&reader, file, error);
    if (status == STATUS_OK)
        status = read_pixels(image, &reader);
    png_uint_32 size;
    png_bytep tiff;
    if (status == STATUS_OK && png_get_eXIf_1(reader.png, reader.info, &size, &tiff))
        *exif = (Bytes){arena_copy(arena, tiff, size, 1), size};
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
    return status;
}

static bool recognizes(Bytes file)
{
    return bytes_have(file, 0, "\x89PNG\r\n\x1a\n");
}

const Codec png_codec = {recognizes, measure, decode, .loads_library = false};

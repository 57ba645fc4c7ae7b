#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

#include "data/bytes.h"
#include "data/image/codecs/codec.h"

enum {
    CMYK_CHANNELS = 4,
    EXIF_MARKER = JPEG_APP0 + 1,
    EXIF_PREFIX_SIZE = 6,
    MOST_PIXELS_PER_BYTE = 8 * DCTSIZE2, /* a block takes at least one bit */
    MOST_SCANS = 256,                    /* each costs a pass over the whole image */
};

/* libjpeg reports failure by a jump. */
typedef struct {
    struct jpeg_error_mgr handlers;
    jmp_buf escape;
    Error *error;
} Trap;

typedef struct {
    struct jpeg_decompress_struct info;
    struct jpeg_progress_mgr monitor;
    Trap trap;
} Reader;

static _Noreturn void give_up(j_common_ptr info)
{
    Trap *trap = (Trap *)info->err;
    char reason[JMSG_LENGTH_MAX];
    info->err->format_message(info, reason);
    if (info->err->msg_code == JERR_OUT_OF_MEMORY)
        (void)fail_memory(trap->error);
    else if (info->err->msg_code == JWRN_JPEG_EOF)
        (void)fail_cut_off(trap->error, "JPEG");
    else
        error_set(trap->error, STATUS_INVALID, "%s", reason);
    longjmp(trap->escape, 1);
}

/* Cameras cause many harmless warnings. After these ones libjpeg would make pixels up. */
static void judge_warning(j_common_ptr info, int level)
{
    int code = info->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        give_up(info);
}

static void limit_scans(j_common_ptr info)
{
    Trap *trap = (Trap *)info->err;
    if (((j_decompress_ptr)info)->input_scan_number <= MOST_SCANS)
        return;
    error_set(trap->error, STATUS_INVALID, "the JPEG file has over %d scans", MOST_SCANS);
    longjmp(trap->escape, 1);
}

static struct jpeg_error_mgr *trap_set(Trap *trap, Error *error)
{
    jpeg_std_error(&trap->handlers);
    trap->handlers.error_exit = give_up;
    trap->handlers.emit_message = judge_warning;
    trap->error = error;
    return &trap->handlers;
}

static Status read_header(Reader *reader, Bytes file, Error *error)
{
    reader->info.err = trap_set(&reader->trap, error);
    if (setjmp(reader->trap.escape))
        return error->status;
    jpeg_create_decompress(&reader->info);
    reader->monitor.progress_monitor = limit_scans;
    reader->info.progress = &reader->monitor;
    jpeg_mem_src(&reader->info, file.data, file.size);
    jpeg_save_markers(&reader->info, EXIF_MARKER, UINT16_MAX);
    jpeg_read_header(&reader->info, TRUE);
    return STATUS_OK;
}

static Status check_scans(const Image *image, const Reader *reader, Error *error)
{
    Bytes scans = {reader->info.src->next_input_byte, reader->info.src->bytes_in_buffer};
    TRY(image_require_size(image, error));
    if (!bytes_contain(scans, "\xff\xd9") ||
        (!reader->info.arith_code &&
         image->width * image->height / MOST_PIXELS_PER_BYTE > scans.size))
        return fail_cut_off(error, "JPEG");
    return STATUS_OK;
}

static Status measure(Image *image, Bytes file, Error *error)
{
    Reader reader = {0};
    Status status = read_header(&reader, file, error);
    image->width = reader.info.image_width;
    image->height = reader.info.image_height;
    if (status == STATUS_OK)
        status = check_scans(image, &reader, error);
    jpeg_destroy_decompress(&reader.info);
    return status;
}

/* Adobe's programs store each ink inverted, and OpenCV and Pillow take every file for theirs. */
static void cmyk_to_rgb(uint8_t *rgb, const uint8_t *cmyk, size_t width)
{
    for (size_t x = 0; x < width; x++, cmyk += CMYK_CHANNELS) {
        unsigned light = cmyk[RGB_CHANNELS];
        for (size_t c = 0; c < RGB_CHANNELS; c++)
            *rgb++ = (uint8_t)((cmyk[c] * light + UINT8_MAX / 2) / UINT8_MAX);
    }
}

static void read_rows(Image *image, j_decompress_ptr info)
{
    bool has_inks = info->num_components == CMYK_CHANNELS;
    info->out_color_space = has_inks ? JCS_CMYK : JCS_RGB;
    jpeg_start_decompress(info);
    JSAMPARRAY inks = info->mem->alloc_sarray((j_common_ptr)info, JPOOL_IMAGE,
                                              info->output_width * CMYK_CHANNELS, 1);
    for (size_t y = 0; y < image->height; y++) {
        JSAMPROW row = image->pixels + y * image->width * RGB_CHANNELS;
        jpeg_read_scanlines(info, has_inks ? inks : &row, 1);
        if (has_inks)
            cmyk_to_rgb(row, inks[0], image->width);
    }
}

static Status read_pixels(Image *image, Reader *reader, Error *error)
{
    if (setjmp(reader->trap.escape))
        return error->status;
    read_rows(image, &reader->info);
    return STATUS_OK;
}

static Bytes find_exif(Arena *arena, const Reader *reader)
{
    for (jpeg_saved_marker_ptr marker = reader->info.marker_list; marker; marker = marker->next) {
        Bytes content = {marker->data, marker->data_length};
        Bytes tiff = bytes_from(content, EXIF_PREFIX_SIZE);
        if (bytes_have(content, 0, "Exif"))
            return (Bytes){arena_copy(arena, tiff.data, tiff.size, 1), tiff.size};
    }
    return (Bytes){0};
}

static Status decode(Image *image, Bytes *exif, Arena *arena, Bytes file, Error *error)
{
    Reader reader = {0};
    Status status = read_header(&reader, file, error);
    if (status == STATUS_OK) {
        *exif = find_exif(arena, &reader);
        status = read_pixels(image, &reader, error);
    }
    jpeg_destroy_decompress(&reader.info);
    return status;
}

static bool recognizes(Bytes file)
{
    return bytes_have(file, 0, "\xff\xd8\xff");
}

const Codec jpeg_codec = {recognizes, measure, decode, .loads_library = false};

typedef struct {
    struct jpeg_compress_struct info;
    struct jpeg_destination_mgr destination;
    Trap trap;
    Text *file;
    uint8_t buffer[BUFSIZ];
} Writer;

static void start_buffer(j_compress_ptr info)
{
    info->dest->next_output_byte = ((Writer *)info)->buffer;
    info->dest->free_in_buffer = BUFSIZ;
}

static boolean flush_full_buffer(j_compress_ptr info)
{
    Writer *writer = (Writer *)info;
    text_append_bytes(writer->file, writer->buffer, BUFSIZ);
    start_buffer(info);
    return TRUE;
}

static void flush_last_buffer(j_compress_ptr info)
{
    Writer *writer = (Writer *)info;
    text_append_bytes(writer->file, writer->buffer, BUFSIZ - info->dest->free_in_buffer);
}

static Status write_image(Writer *writer, const Image *image, int quality, Error *error)
{
    j_compress_ptr info = &writer->info;
    info->err = trap_set(&writer->trap, error);
    if (setjmp(writer->trap.escape))
        return error->status;
    jpeg_create_compress(info);
    info->dest = &writer->destination;
    info->image_width = (JDIMENSION)image->width;
    info->image_height = (JDIMENSION)image->height;
    info->input_components = RGB_CHANNELS;
    info->in_color_space = JCS_RGB;
    jpeg_set_defaults(info);
    jpeg_set_quality(info, quality, TRUE);
    jpeg_start_compress(info, TRUE);
    while (info->next_scanline < info->image_height) {
        JSAMPROW row = image->pixels + info->next_scanline * image->width * RGB_CHANNELS;
        jpeg_write_scanlines(info, &row, 1);
    }
    jpeg_finish_compress(info);
    return text_status(writer->file, error);
}

Status image_encode_jpeg(Text *file, const Image *image, int quality, Error *error)
{
    Writer writer = {.file = file,
                     .destination = {.init_destination = start_buffer,
                                     .empty_output_buffer = flush_full_buffer,
                                     .term_destination = flush_last_buffer}};
    Status status = write_image(&writer, image, quality, error);
    jpeg_destroy_compress(&writer.info);
    return status;
}

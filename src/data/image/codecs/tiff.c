#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <tiffio.h>

#include "base/memory.h"
#include "data/bytes.h"
#include "data/image/codecs/codec.h"

enum { COMPLAINT_SIZE = 1024 }; /* as TIFFRGBAImageOK requires */

#define LIBTIFF_NAME "libtiff.so.6"
#define LIBTIFF_FUNCTIONS(X)                                                                       \
    X(ClientOpenExt)                                                                               \
    X(Close)                                                                                       \
    X(GetField)                                                                                    \
    X(GetStrileByteCount)                                                                          \
    X(GetStrileOffset)                                                                             \
    X(IsTiled)                                                                                     \
    X(NumberOfStrips)                                                                              \
    X(NumberOfTiles)                                                                               \
    X(OpenOptionsAlloc)                                                                            \
    X(OpenOptionsFree)                                                                             \
    X(OpenOptionsSetErrorHandlerExtR)                                                              \
    X(OpenOptionsSetMaxSingleMemAlloc)                                                             \
    X(OpenOptionsSetWarningHandlerExtR)                                                            \
    X(RGBAImageOK)                                                                                 \
    X(ReadRGBAImageOriented)                                                                       \
    X(SetField)
#define DECLARE(name) __typeof__(TIFF##name) *(name);
#define RESOLVE(name) is_whole &= (*(void **)&libtiff.name = dlsym(library, "TIFF" #name)) != NULL;

/*
 * libtiff brings in the system's C++ library, which would then stand in the way of the newer one
 * that ONNX Runtime may need. So it is loaded when a sample is, by which time the runtime has been.
 */
static struct {
    LIBTIFF_FUNCTIONS(DECLARE)
    bool is_loaded;
} libtiff;

static void load_libtiff(void)
{
    void *library = dlopen(LIBTIFF_NAME, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return;
    bool is_whole = true;
    LIBTIFF_FUNCTIONS(RESOLVE)
    libtiff.is_loaded = is_whole;
}

/* libtiff reads through these callbacks, from the mapped file. */
typedef struct {
    Bytes file;
    uint64_t offset;
    char complaint[COMPLAINT_SIZE]; /* the first */
} Stream;

static tmsize_t read_stream(thandle_t handle, void *out, tmsize_t wanted)
{
    Stream *stream = handle;
    Bytes rest = bytes_from(stream->file, stream->offset);
    size_t size = MIN(rest.size, (size_t)wanted);
    if (size > 0)
        memcpy(out, rest.data, size);
    stream->offset += size;
    return (tmsize_t)size;
}

static toff_t size_stream(thandle_t handle)
{
    return ((const Stream *)handle)->file.size;
}

static toff_t seek_stream(thandle_t handle, toff_t offset, int whence)
{
    Stream *stream = handle;
    stream->offset = offset + (whence == SEEK_CUR   ? stream->offset
                               : whence == SEEK_END ? stream->file.size
                                                    : 0);
    return stream->offset;
}

static int close_stream(thandle_t handle)
{
    (void)handle;
    return 0;
}

/* Without a stream it only keeps libtiff from printing. */
__attribute__((format(printf, 4, 0))) static int
keep_complaint(TIFF *tiff, void *user, const char *module, const char *format, va_list arguments)
{
    (void)tiff, (void)module;
    Stream *stream = user;
    if (stream && !stream->complaint[0])
        vsnprintf(stream->complaint, sizeof stream->complaint, format, arguments);
    return 1;
}

static Status fail_tiff(const Stream *stream, Error *error)
{
    return fail(error, STATUS_INVALID, "the TIFF file cannot be read (%s)", stream->complaint);
}

static Status open_tiff(TIFF **tiff, Stream *stream, Error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_libtiff);
    if (!libtiff.is_loaded)
        return fail(error, STATUS_UNSUPPORTED,
                    "reading TIFF needs " LIBTIFF_NAME ", which is not installed");
    TIFFOpenOptions *options = libtiff.OpenOptionsAlloc();
    if (!options)
        return fail_memory(error);
    libtiff.OpenOptionsSetErrorHandlerExtR(options, keep_complaint, stream);
    libtiff.OpenOptionsSetWarningHandlerExtR(options, keep_complaint, NULL);
    libtiff.OpenOptionsSetMaxSingleMemAlloc(options, INT32_MAX);
    *tiff = libtiff.ClientOpenExt("TIFF", "rm", stream, read_stream, read_stream, seek_stream,
                                  close_stream, size_stream, NULL, NULL, options);
    libtiff.OpenOptionsFree(options);
    return *tiff ? STATUS_OK : fail_tiff(stream, error);
}

static Status measure_first_page(Image *image, TIFF *tiff, Stream *stream, Error *error)
{
    uint32_t width = 0, height = 0;
    libtiff.GetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    libtiff.GetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    image->width = width;
    image->height = height;
    TRY(image_require_size(image, error));
    if (!libtiff.RGBAImageOK(tiff, stream->complaint))
        return fail_tiff(stream, error);
    uint32_t parts =
        libtiff.IsTiled(tiff) ? libtiff.NumberOfTiles(tiff) : libtiff.NumberOfStrips(tiff);
    for (uint32_t i = 0; i < parts; i++) {
        uint64_t size = libtiff.GetStrileByteCount(tiff, i);
        if (size == 0 || size > bytes_from(stream->file, libtiff.GetStrileOffset(tiff, i)).size)
            return fail_cut_off(error, "TIFF");
    }
    return STATUS_OK;
}

static Status measure(Image *image, Bytes file, Error *error)
{
    Stream stream = {.file = file};
    TIFF *tiff;
    TRY(open_tiff(&tiff, &stream, error));
    Status status = measure_first_page(image, tiff, &stream, error);
    libtiff.Close(tiff);
    return status;
}

/*
 * libtiff multiplies the colours by an alpha channel, unless it is told that they already are.
 * Ultralytics reads through OpenCV, which lets it do so at 8 bits but not at 16.
 */
static void ignore_deep_alpha(TIFF *tiff)
{
    uint16_t depth = 0, count = 0, *kinds = NULL;
    libtiff.GetField(tiff, TIFFTAG_BITSPERSAMPLE, &depth);
    if (depth > CHAR_BIT && libtiff.GetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) &&
        count == 1)
        libtiff.SetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &(uint16_t){EXTRASAMPLE_ASSOCALPHA});
}

static Status read_pixels(Image *image, TIFF *tiff, int orientation, const Stream *stream,
                          Error *error)
{
    size_t count = image->width * image->height;
    uint32_t *packed = memory_new(count, sizeof *packed);
    if (!packed)
        return fail_memory(error);
    bool is_read = libtiff.ReadRGBAImageOriented(
        tiff, (uint32_t)image->width, (uint32_t)image->height, packed, orientation, true);
    for (size_t i = 0; is_read && i < count; i++)
        for (size_t channel = 0; channel < RGB_CHANNELS; channel++)
            image->pixels[i * RGB_CHANNELS + channel] = (uint8_t)(packed[i] >> 8 * channel);
    memory_free(packed);
    return is_read ? STATUS_OK : fail_tiff(stream, error);
}

/* libtiff cannot swap the axes, so the pixels are read as they are stored, and then turned. */
static Status decode(Image *image, Bytes *exif, Arena *arena, Bytes file, Error *error)
{
    (void)exif;
    Stream stream = {.file = file};
    TIFF *tiff;
    TRY(open_tiff(&tiff, &stream, error));
    uint16_t orientation = ORIENTATION_TOPLEFT;
    libtiff.GetField(tiff, TIFFTAG_ORIENTATION, &orientation);
    ignore_deep_alpha(tiff);
    Status status = read_pixels(image, tiff, orientation, &stream, error);
    libtiff.Close(tiff);
    return status == STATUS_OK ? image_turn_upright(image, arena, orientation, error) : status;
}

static bool recognizes(Bytes file)
{
    static const char magics[][4] = {
        {'I', 'I', 42, 0}, {'M', 'M', 0, 42}, {'I', 'I', 43, 0}, {'M', 'M', 0, 43}};
    for (size_t i = 0; i < COUNT_OF(magics); i++)
        if (file.size >= sizeof magics[i] && memcmp(file.data, magics[i], sizeof magics[i]) == 0)
            return true;
    return false;
}

const Codec tiff_codec = {recognizes, measure, decode, .loads_library = true};

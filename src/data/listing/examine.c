#include "data/listing/examine.h"

#include "base/mapping.h"
#include "base/path.h"
#include "data/array/npy.h"
#include "data/image/image.h"

/* Under --limit, this many files are opened for each one wanted, or the least number below. */
enum { SPARES = 4, LEAST_EXAMINED = 4096 };

#define IMAGE_EXTENSIONS ".jpg .jpeg .mpo .png .bmp .webp .tif .tiff"

/* A camera's raw file may begin as a TIFF does, but what libtiff finds in it is a thumbnail. */
static const char *const raw_formats = ".arw .cr2 .dng .nef .pef .srw";
static const char *const other_formats = ".avif .cr3 .dcm .exr .gif .hdr .heic .heif .j2k .jp2 "
                                         ".jxl .orf .pbm .pfm .pgm .pnm .ppm .psd .raf .rw2 .tga";

bool is_unread_picture(const char *path)
{
    return path_has_extension(path, raw_formats) || path_has_extension(path, other_formats);
}

FileKind kind_of_file(const char *path, Bytes content)
{
    if (image_is_recognized(content) && !path_has_extension(path, raw_formats))
        return FILE_IMAGE;
    if (npy_is_recognized(content))
        return FILE_NPY;
    if (path_has_extension(path, ".npz"))
        return FILE_NPZ;
    if (path_has_extension(path, ".npy"))
        return FILE_NPY;
    return path_has_extension(path, IMAGE_EXTENSIONS) ? FILE_IMAGE : FILE_OTHER;
}

static Status examine(DataFile *file, Arena *arena, Error *error)
{
    if (file->damage || file->kind == FILE_TEST_SET)
        return STATUS_OK;
    Mapping mapping;
    Status status = mapping_open(&mapping, file->path, error);
    file->kind = kind_of_file(file->path, mapping.bytes);
    file->size = mapping.bytes.size;
    bool must_be_image = file->kind == FILE_IMAGE || (file->kind == FILE_OTHER && file->is_listed);
    if (status == STATUS_OK && file->kind == FILE_OTHER && is_unread_picture(file->path))
        status =
            fail(error, STATUS_INVALID, "%s: only " IMAGE_FORMATS " images are read", file->path);
    if (status == STATUS_OK && must_be_image && image_check(mapping.bytes, error) != STATUS_OK)
        status = error_prefix(error, "%s", file->path);
    mapping_close(&mapping);
    if (status == STATUS_NO_MEMORY)
        return status;
    if (status != STATUS_OK && (file->kind != FILE_OTHER || file->is_listed))
        file->damage = arena_strdup(arena, error->message);
    return arena_status(arena, error);
}

static size_t stem_length(const char *path)
{
    return (size_t)(path_extension(path) - path);
}

/*
 * Ultralytics caches a.jpg as a.npy, and the labels as a .cache. These and the labels alternate
 * with the images, so they would sway the vote on the kind, and an even choice might hit only them.
 */
static void drop_companions(DataFileList *files, Arena *scratch)
{
    Table stems = {0};
    for (size_t i = 0; i < files->count; i++) {
        const char *path = files->items[i].path;
        if (path_has_extension(path, IMAGE_EXTENSIONS) || is_unread_picture(path))
            table_put_bytes(&stems, scratch, path, stem_length(path), path);
    }
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++) {
        DataFile file = files->items[i];
        bool is_companion = path_has_extension(file.path, ".txt .json .xml .cache") ||
                            (path_has_extension(file.path, ".npy") &&
                             table_get_bytes(&stems, file.path, stem_length(file.path)));
        if (!is_companion || file.is_listed || file.damage || file.kind == FILE_TEST_SET)
            files->items[kept++] = file;
    }
    files->count = kept;
}

/* "3 .heic, 1 .gif", or NULL. A listed one is named as damaged instead. */
static const char *count_unread(Arena *arena, const DataFileList *files)
{
    typedef struct {
        const char *extension;
        size_t count;
    } Tally;
    VECTOR(Tally) tallies = {0};
    for (size_t i = 0; i < files->count && !arena->failed; i++) {
        const DataFile *file = &files->items[i];
        if (file->kind != FILE_OTHER || file->is_listed || !is_unread_picture(file->path))
            continue;
        size_t k = 0;
        while (k < tallies.count && !path_has_extension(file->path, tallies.items[k].extension))
            k++;
        if (k < tallies.count)
            tallies.items[k].count++;
        else
            VECTOR_PUSH(arena, &tallies, (Tally){path_extension(file->path), 1});
    }
    Text text = {0};
    for (size_t k = 0; k < tallies.count; k++)
        text_printf(&text, "%s%zu %s", k > 0 ? ", " : "", tallies.items[k].count,
                    tallies.items[k].extension);
    return tallies.count > 0 ? text_finish(&text, arena) : NULL;
}

/* Pictures that are not read all stay, to be counted. */
static void thin_out(DataFileList *files, size_t wanted)
{
    size_t total = 0, kept = 0, picked = 0, place = 0;
    for (size_t i = 0; i < files->count; i++)
        total += !is_unread_picture(files->items[i].path);
    wanted = MIN(wanted, total);
    for (size_t i = 0; i < files->count; i++) {
        bool is_unread = is_unread_picture(files->items[i].path);
        bool is_picked =
            !is_unread && picked < wanted && place++ == pick_evenly(picked, wanted, total);
        picked += is_picked;
        if (is_unread || is_picked)
            files->items[kept++] = files->items[i];
    }
    files->count = kept;
}

static bool is_array(const DataFile *file)
{
    return file->kind != FILE_OTHER && file->kind != FILE_IMAGE;
}

static void keep_one_kind(Listing *listing, Arena *arena)
{
    DataFileList *files = &listing->files;
    size_t images = 0, arrays = 0, kept = 0, outvoted = 0;
    for (size_t i = 0; i < files->count; i++) {
        images += files->items[i].kind == FILE_IMAGE;
        arrays += is_array(&files->items[i]);
    }
    for (size_t i = 0; i < files->count; i++) {
        DataFile file = files->items[i];
        bool is_wanted = images >= arrays ? file.kind == FILE_IMAGE : is_array(&file);
        if (!is_wanted && file.is_listed && !file.damage)
            file.damage = arena_printf(arena, "%s: images and arrays cannot be mixed", file.path);
        if (is_wanted || file.is_listed || (file.kind == FILE_OTHER && file.damage))
            files->items[kept++] = file;
        else
            outvoted += file.kind != FILE_OTHER;
    }
    files->count = kept;
    if (outvoted > 0)
        VECTOR_PUSH(arena, &listing->notes,
                    arena_printf(arena,
                                 "passed over %zu %s%s, since images and arrays cannot be mixed",
                                 outvoted, images >= arrays ? "array" : "image", plural(outvoted)));
}

Status listing_examine(Listing *listing, Arena *arena, size_t limit, Error *error)
{
    DataFileList *files = &listing->files;
    Arena scratch = {0};
    drop_companions(files, &scratch);
    arena->failed |= scratch.failed;
    arena_free(&scratch);
    if (limit > 0 && files->count > LEAST_EXAMINED && files->count / SPARES > limit)
        thin_out(files, MAX(limit * SPARES, LEAST_EXAMINED));
    for (size_t i = 0; i < files->count; i++)
        TRY(examine(&files->items[i], arena, error));
    listing->unread = count_unread(arena, files);
    if (listing->unread)
        VECTOR_PUSH(arena, &listing->notes,
                    arena_printf(arena, "passed over pictures that are not " IMAGE_FORMATS ": %s",
                                 listing->unread));
    keep_one_kind(listing, arena);
    return arena_status(arena, error);
}

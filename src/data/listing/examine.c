#include "data/listing/examine.h"

#include "base/mapping.h"
#include "base/path.h"
#include "data/array/npy.h"
#include "data/image/image.h"

/* Under --limit, this many files are opened for each one wanted, or the least number below. */
enum { SPARES = 4, LEAST_EXAMINED = 4096 };

FileKind kind_of_file(const char *path, Bytes content)
{
    if (image_is_recognized(content))
        return FILE_IMAGE;
    if (npy_is_recognized(content))
        return FILE_NPY;
    if (path_has_extension(path, ".npz"))
        return FILE_NPZ;
    if (path_has_extension(path, ".npy"))
        return FILE_NPY;
    return path_has_extension(path, ".jpg .jpeg .png .bmp .webp") ? FILE_IMAGE : FILE_OTHER;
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
    if (status == STATUS_OK && must_be_image && image_check(mapping.bytes, error) != STATUS_OK)
        status = error_prefix(error, "%s", file->path);
    mapping_close(&mapping);
    if (status == STATUS_NO_MEMORY)
        return status;
    if (status != STATUS_OK && (file->kind != FILE_OTHER || file->is_listed))
        file->damage = arena_strdup(arena, error->message);
    return arena_status(arena, error);
}

/* Labels alternate with their images, and an even choice might otherwise hit only them. */
static void thin_out(DataFileList *files, size_t wanted)
{
    size_t total = 0;
    for (size_t i = 0; i < files->count; i++)
        if (!path_has_extension(files->items[i].path, ".txt .json .xml"))
            files->items[total++] = files->items[i];
    files->count = MIN(wanted, total);
    for (size_t i = 0; i < files->count; i++)
        files->items[i] = files->items[pick_evenly(i, files->count, total)];
}

static bool is_array(const DataFile *file)
{
    return file->kind != FILE_OTHER && file->kind != FILE_IMAGE;
}

Status listing_examine(Listing *listing, Arena *arena, size_t limit, Error *error)
{
    DataFileList *files = &listing->files;
    if (limit > 0 && files->count > LEAST_EXAMINED && files->count / SPARES > limit)
        thin_out(files, MAX(limit * SPARES, LEAST_EXAMINED));
    size_t images = 0, arrays = 0;
    for (size_t i = 0; i < files->count; i++) {
        TRY(examine(&files->items[i], arena, error));
        images += files->items[i].kind == FILE_IMAGE;
        arrays += is_array(&files->items[i]);
    }
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++) {
        DataFile file = files->items[i];
        bool is_wanted = images >= arrays ? file.kind == FILE_IMAGE : is_array(&file);
        if (!is_wanted && file.is_listed && !file.damage)
            file.damage = arena_printf(arena, "%s: images and arrays cannot be mixed", file.path);
        if (is_wanted || file.is_listed || (file.kind == FILE_OTHER && file.damage))
            files->items[kept++] = file;
    }
    files->count = kept;
    return arena_status(arena, error);
}

#include "data/array/array_file.h"

#include <stdio.h>
#include <zip.h>

#include "base/path.h"
#include "data/bytes.h"
#include "io/io.h"

enum { MOST_UNPACKED_SIZE = 1 << 30, MOST_ARRAYS = 4096 };

static Status fail_zip(zip_error_t *cause, Error *error)
{
    if (zip_error_code_zip(cause) == ZIP_ER_MEMORY)
        return fail_memory(error);
    return fail(error, STATUS_INVALID, "the archive is cut off or damaged (%s)",
                zip_error_strerror(cause));
}

static Status open_archive(ArrayFile *file, Error *error)
{
    Bytes bytes = file->mapping.bytes;
    if (!bytes_have(bytes, 0, "PK"))
        return fail(error, STATUS_INVALID, "the content is not a NumPy archive");
    zip_error_t cause;
    zip_error_init(&cause);
    zip_source_t *source = zip_source_buffer_create(bytes.data, bytes.size, 0, &cause);
    file->archive = source ? zip_open_from_source(source, ZIP_RDONLY, &cause) : NULL;
    Status status = file->archive ? STATUS_OK : fail_zip(&cause, error);
    if (!file->archive)
        zip_source_free(source);
    zip_error_fini(&cause);
    return status;
}

static Status list_archive(ArrayFile *file, Error *error)
{
    zip_int64_t count = zip_get_num_entries(file->archive, 0);
    if (count > MOST_ARRAYS)
        return fail(error, STATUS_INVALID, "the archive is over the limit of %d arrays",
                    MOST_ARRAYS);
    for (uint64_t entry = 0; (zip_int64_t)entry < count; entry++) {
        const char *name = zip_get_name(file->archive, entry, ZIP_FL_ENC_RAW);
        if (!name || !path_has_extension(name, ".npy"))
            continue;
        name = arena_strndup(&file->arena, name, strlen(name) - strlen(".npy"));
        VECTOR_PUSH(&file->arena, &file->arrays, (Array){.name = name, .entry = entry});
    }
    TRY(arena_status(&file->arena, error));
    return file->arrays.count > 0 ? STATUS_OK
                                  : fail(error, STATUS_INVALID, "the archive holds no array");
}

static Status open_numpy(ArrayFile *file, FileKind kind, Error *error)
{
    if (kind == FILE_NPZ) {
        TRY(open_archive(file, error));
        return list_archive(file, error);
    }
    Bytes bytes = file->mapping.bytes;
    Array array = {.name = ""};
    TRY(npy_parse_header(&array.header, bytes, bytes.size, error));
    array.elements = bytes.data + array.header.offset;
    VECTOR_PUSH(&file->arena, &file->arrays, array);
    return arena_status(&file->arena, error);
}

static Status open_test_set(ArrayFile *file, const char *folder, Error *error)
{
    file->is_ordered = true;
    for (size_t i = 0;; i++) {
        const char *path =
            path_join(&file->arena, folder, arena_printf(&file->arena, "input_%zu.pb", i));
        TRY(arena_status(&file->arena, error));
        if (!path_exists(path))
            return STATUS_OK;
        const Tensor *tensor;
        Array array = {0};
        TRY(tensor_read(&tensor, &array.name, &file->arena, path, error));
        if (!tensor_is_readable(tensor) || element_bits(tensor->type) < 8)
            return fail(error, STATUS_INVALID, "%s: holds no tensor of plain numbers", path);
        array.header =
            (ArrayHeader){.type = tensor->type, .rank = tensor->rank, .size = tensor->payload.size};
        for (size_t axis = 0; axis < tensor->rank; axis++)
            array.header.dims[axis] = tensor->dims[axis];
        array.elements = tensor->payload.data;
        VECTOR_PUSH(&file->arena, &file->arrays, array);
    }
}

Status array_file_open(ArrayFile *file, const DataFile *source, Error *error)
{
    *file = (ArrayFile){0};
    if (source->kind == FILE_TEST_SET)
        return open_test_set(file, source->path, error);
    TRY(mapping_open(&file->mapping, source->path, error));
    if (open_numpy(file, source->kind, error) != STATUS_OK)
        return error_prefix(error, "%s", source->path);
    return STATUS_OK;
}

void array_file_close(ArrayFile *file)
{
    if (file->archive)
        zip_discard(file->archive);
    mapping_close(&file->mapping);
    arena_free(&file->arena);
    *file = (ArrayFile){0};
}

/* Only an entry that is not compressed can be read from the middle. */
static Status read_entry(uint8_t *out, const ArrayFile *file, uint64_t entry, size_t offset,
                         size_t size, Error *error)
{
    zip_file_t *stream = zip_fopen_index(file->archive, entry, 0);
    if (!stream)
        return fail_zip(zip_get_error(file->archive), error);
    /* Reading past the end makes libzip check the sum of an entry that was read whole. */
    uint8_t beyond;
    bool is_read = (offset == 0 || zip_fseek(stream, (zip_int64_t)offset, SEEK_SET) == 0) &&
                   zip_fread(stream, out, size) == (zip_int64_t)size &&
                   (offset > 0 || zip_fread(stream, &beyond, 1) >= 0);
    Status status = is_read ? STATUS_OK : fail_zip(zip_file_get_error(stream), error);
    zip_fclose(stream);
    return status;
}

Status array_file_describe(ArrayFile *file, Array *array, Error *error)
{
    if (!file->archive || array->header.type != ELEMENT_UNDEFINED)
        return STATUS_OK;
    zip_stat_t entry;
    if (zip_stat_index(file->archive, array->entry, 0, &entry) != 0)
        return fail_zip(zip_get_error(file->archive), error);
    array->is_compressed = entry.comp_method != ZIP_CM_STORE;
    if (entry.size / (array->is_compressed ? MOST_DEFLATE_RATIO : 1) > file->mapping.bytes.size)
        return fail(error, STATUS_INVALID, "array '%s' claims more than the archive can hold",
                    array->name);
    if (array->is_compressed && entry.size > MOST_UNPACKED_SIZE)
        return fail(error, STATUS_INVALID, "array '%s' unpacks to over the limit of 1 GiB",
                    array->name);
    uint8_t start[MOST_NPY_HEADER_SIZE];
    size_t size = MIN(entry.size, sizeof start);
    TRY(read_entry(start, file, array->entry, 0, size, error));
    return npy_parse_header(&array->header, (Bytes){start, size}, entry.size, error);
}

Status array_file_unpack(ArrayFile *file, Array *array, Error *error)
{
    if (!file->archive || array->elements)
        return STATUS_OK;
    size_t size = array->header.offset + array->header.size;
    uint8_t *bytes = arena_alloc(&file->arena, size, 1);
    TRY(arena_status(&file->arena, error));
    TRY(read_entry(bytes, file, array->entry, 0, size, error));
    array->elements = bytes + array->header.offset;
    return STATUS_OK;
}

Status array_file_read(Tensor **tensor, Arena *arena, ArrayFile *file, Array *array,
                       const RowRange *rows, Error *error)
{
    ArrayHeader header = array->header;
    if (rows && file->archive && !array->is_compressed && !header.is_column_major) {
        size_t row_size = header.size / (size_t)header.dims[0];
        uint8_t *bytes = arena_alloc(arena, rows->count, row_size);
        TRY(arena_status(arena, error));
        TRY(read_entry(bytes, file, array->entry, header.offset + rows->first * row_size,
                       rows->count * row_size, error));
        *tensor = array_extract(arena, &header, bytes, &(RowRange){0, rows->count});
    } else {
        TRY(array_file_unpack(file, array, error));
        *tensor = array_extract(arena, &header, array->elements, rows);
    }
    return arena_status(arena, error);
}

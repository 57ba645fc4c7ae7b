/* libzip seeks in what it writes, so the archive is made in a scratch file and then copied. */
#include "data/array/npz_writer.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>
#include <zip.h>

#include "base/scratch_file.h"
#include "data/array/npy.h"

enum { COPY_BLOCK = 1 << 16, DOS_DATE_OF_1980 = 1 << 5 | 1 };

typedef struct {
    FILE *file;
    zip_error_t cause;
} Sink;

static zip_int64_t checked(Sink *sink, bool succeeded, zip_int64_t result)
{
    if (!succeeded)
        zip_error_set(&sink->cause, ZIP_ER_WRITE, errno);
    return succeeded ? result : -1;
}

/* To libzip this is an archive that does not exist yet. */
static zip_int64_t serve(void *user, void *data, zip_uint64_t size, zip_source_cmd_t command)
{
    Sink *sink = user;
    const zip_source_args_seek_t *seek = data;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_STAT:
        zip_error_set(&sink->cause, ZIP_ER_READ, ENOENT);
        return -1;
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&sink->cause, data, size);
    case ZIP_SOURCE_WRITE:
        return checked(sink, fwrite(data, 1, size, sink->file) == size, (zip_int64_t)size);
    case ZIP_SOURCE_SEEK_WRITE:
        return checked(sink, fseeko(sink->file, seek->offset, seek->whence) == 0, 0);
    case ZIP_SOURCE_TELL_WRITE:
        return ftello(sink->file);
    case ZIP_SOURCE_COMMIT_WRITE:
        return checked(sink, fflush(sink->file) == 0, 0);
    default:
        return 0;
    }
}

static const Tensor *widened(Arena *arena, const Tensor *tensor)
{
    ElementType type = element_is_float(tensor->type) ? ELEMENT_FLOAT : ELEMENT_INT8;
    Tensor *wide = tensor_new(arena, type, tensor->rank, tensor->dims);
    for (size_t i = 0; wide && i < tensor->count; i++)
        tensor_set_real(wide, i, tensor_real(tensor, i));
    return wide;
}

static Status fail_archive(zip_t *archive, Error *error)
{
    return fail(error, STATUS_IO, "cannot make a NumPy archive: %s", zip_strerror(archive));
}

static Status add_array(zip_t *archive, Arena *arena, const NamedTensor *named, Error *error)
{
    const Tensor *tensor = named->tensor;
    if (!npy_has_type(tensor->type))
        tensor = widened(arena, tensor);
    TRY(arena_status(arena, error));
    Bytes header = npy_make_header(arena, tensor);
    const char *name = arena_printf(arena, "%s.npy", named->name);
    TRY(arena_status(arena, error));
    const zip_buffer_fragment_t parts[] = {{(uint8_t *)header.data, header.size},
                                           {(uint8_t *)tensor->payload.data, tensor->payload.size}};
    zip_source_t *source = zip_source_buffer_fragment(archive, parts, tensor->count ? 2 : 1, 0);
    zip_int64_t entry = source ? zip_file_add(archive, name, source, ZIP_FL_OVERWRITE) : -1;
    if (entry < 0)
        zip_source_free(source);
    if (entry < 0 || zip_set_file_compression(archive, (uint64_t)entry, ZIP_CM_STORE, 0) != 0 ||
        zip_file_set_dostime(archive, (uint64_t)entry, 0, DOS_DATE_OF_1980, 0) != 0)
        return fail_archive(archive, error);
    return STATUS_OK;
}

static Status make_archive(Sink *sink, const TensorList *tensors, Error *error)
{
    zip_source_t *source = zip_source_function_create(serve, sink, NULL);
    zip_t *archive = source ? zip_open_from_source(source, ZIP_CREATE, NULL) : NULL;
    if (!archive) {
        zip_source_free(source);
        return fail_memory(error);
    }
    Arena arena = {0};
    Status status = STATUS_OK;
    for (size_t i = 0; status == STATUS_OK && i < tensors->count; i++)
        if (tensor_is_readable(tensors->items[i].tensor))
            status = add_array(archive, &arena, &tensors->items[i], error);
    if (status == STATUS_OK && zip_close(archive) != 0)
        status = fail_archive(archive, error);
    if (status != STATUS_OK)
        zip_discard(archive);
    arena_free(&arena);
    return status;
}

static Status copy_archive(Output *output, FILE *file, Error *error)
{
    /* libzip writes nothing for an archive without entries; NumPy needs its closing record. */
    static const char empty_archive[22] = "PK\5\6";
    char block[COPY_BLOCK];
    rewind(file);
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        output_write(output, block, size);
    if (ftello(file) == 0)
        output_write(output, empty_archive, sizeof empty_archive);
    return ferror(file) ? fail_errno(error, "cannot read a temporary file") : STATUS_OK;
}

Status npz_write(Output *output, const TensorList *tensors, Error *error)
{
    int descriptor;
    TRY(scratch_file_open(&descriptor, error));
    Sink sink = {.file = fdopen(descriptor, "w+")};
    if (!sink.file) {
        close(descriptor);
        return fail_memory(error);
    }
    Status status = make_archive(&sink, tensors, error);
    if (status == STATUS_OK)
        status = copy_archive(output, sink.file, error);
    fclose(sink.file);
    return status;
}

Status npz_write_file(const char *path, const TensorList *tensors, Error *error)
{
    Output *output;
    TRY(output_open(&output, path, error));
    Status status = npz_write(output, tensors, error);
    if (status == STATUS_OK)
        status = output_commit(&output, 1, error);
    output_free(output);
    return status;
}

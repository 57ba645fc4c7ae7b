/* External data: weights that lie in files beside the model. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "io/reader.h"

typedef struct {
    Mapping mapping;
    const char *fault;
} SideFile;

static const char *entry_of(const Onnx__TensorProto *proto, const char *key)
{
    for (size_t i = proto->n_external_data; i-- > 0;)
        if (same_string(or_empty(proto->external_data[i]->key), key))
            return or_empty(proto->external_data[i]->value);
    return NULL;
}

/* Leaves `number` alone when the entry is absent. */
static bool read_number(uint64_t *number, const Onnx__TensorProto *proto, const char *key)
{
    const char *digits = entry_of(proto, key);
    if (!digits)
        return true;
    char *end;
    errno = 0;
    *number = strtoull(digits, &end, 10);
    return isdigit((uint8_t)*digits) && !*end && errno == 0;
}

/* Judged by the text alone: a link in the folder may point elsewhere, as in model caches. */
static bool escapes_folder(const char *location)
{
    if (*location == '/')
        return true;
    while (*location) {
        size_t length = strcspn(location, "/");
        if (length == 2 && strncmp(location, "..", 2) == 0)
            return true;
        location += length + strspn(location + length, "/");
    }
    return false;
}

static const char *map_side_file(Mapping *mapping, Reader *reader, const char *location)
{
    Model *model = reader->model;
    if (!*location)
        return "is marked as external but names no side file";
    if (escapes_folder(location))
        return arena_printf(reader->arena, "needs the side file '%s', outside the model's folder",
                            location);
    if (!reader->file)
        return arena_printf(reader->arena, "needs the side file '%s', but has no folder", location);
    const char *slash = strrchr(model->path, '/');
    int folder_length = slash ? (int)(slash + 1 - model->path) : 0;
    const char *path = arena_printf(reader->arena, "%.*s%s", folder_length, model->path, location);
    Error error;
    if (mapping_open(mapping, path, &error) != STATUS_OK)
        return arena_printf(reader->arena, "needs the side file %s", error.message);
    VECTOR_PUSH(reader->arena, &model->files, mapping);
    if (model->files.items[model->files.count - 1] != mapping)
        mapping_close(mapping);
    return NULL;
}

static const SideFile *open_side_file(Reader *reader, const char *location)
{
    SideFile *file = table_get(&reader->side_files, location);
    if (file)
        return file;
    file = ARENA_NEW(reader->arena, SideFile);
    if (file) {
        file->fault = map_side_file(&file->mapping, reader, location);
        table_put(&reader->side_files, &reader->scratch, location, file);
    }
    return file;
}

static const char *locate(Tensor *tensor, Reader *reader, const Onnx__TensorProto *proto,
                          size_t size)
{
    Arena *arena = reader->arena;
    const char *location = tensor->side_file;
    const SideFile *file = open_side_file(reader, location);
    if (!file || file->fault)
        return file ? file->fault : "";
    uint64_t offset = 0;
    uint64_t length = size;
    if (!read_number(&offset, proto, "offset") || !read_number(&length, proto, "length"))
        return arena_printf(arena, "has an offset or a length in '%s' that is no number", location);
    if (length != size && length != 0)
        return arena_printf(arena,
                            "has %" PRIu64 " bytes in '%s' where its type and shape need %zu",
                            length, location, size);
    Bytes bytes = file->mapping.bytes;
    if (offset > bytes.size || size > bytes.size - offset)
        return arena_printf(arena,
                            "needs %zu bytes from byte %" PRIu64 " of the side file '%s', which "
                            "has only %zu",
                            size, offset, location, bytes.size);
    tensor->payload = (Bytes){size > 0 ? bytes.data + offset : NULL, size};
    tensor->mapping = &file->mapping;
    return NULL;
}

void read_side_file(Tensor *tensor, Reader *reader, const Onnx__TensorProto *proto, size_t size)
{
    tensor->side_file = or_empty(entry_of(proto, "location"));
    tensor->fault = locate(tensor, reader, proto, size);
    if (tensor->fault)
        tensor->state = TENSOR_BAD_SIDE_FILE;
}

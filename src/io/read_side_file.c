/* External data: weights that lie in files beside the model. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/path.h"
#include "base/same_file.h"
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

static bool lies_under(const char *path, const char *folder)
{
    return starts_with(path, folder) && (strchr("/", path[strlen(folder)]) || !folder[1]);
}

/*
 * As in ONNX Runtime, the file may lie under the model's folder, or under that of the file which
 * the model links to, as in Hugging Face's cache. Any other could be a private one of the user's.
 */
static bool is_allowed(const char *followed, const char *model_path)
{
    char first[PATH_MAX], second[PATH_MAX];
    return lies_under(followed, path_follow(second, path_copy_folder(first, model_path))) ||
           lies_under(followed, path_copy_folder(second, path_follow(first, model_path)));
}

/* The fault names no path but the location, which a page shortens. */
static const char *explain_failure(Arena *arena, const Model *model, const char *location,
                                   const char *cause)
{
    char target[PATH_MAX];
    const char *folder = path_folder(arena, path_follow(target, model->path));
    bool lies_with_target = !paths_lead_to_same_file(folder, path_folder(arena, model->path)) &&
                            path_exists(path_join(arena, folder, location));
    return arena_printf(arena, "needs the side file %s%s%s", location, cause,
                        lies_with_target ? "; the model is a link, so that file needs one too"
                                         : "");
}

static const char *map_side_file(Mapping *mapping, Reader *reader, const char *location)
{
    Arena *arena = reader->arena;
    Model *model = reader->model;
    if (!*location)
        return "is marked as external but names no side file";
    if (!reader->file)
        return arena_printf(arena, "needs the side file '%s', but has no folder", location);
    char followed[PATH_MAX];
    const char *named = path_join(arena, path_folder(arena, model->path), location);
    struct stat file;
    bool is_link = lstat(named, &file) == 0 && S_ISLNK(file.st_mode);
    const char *path = arena_strdup(arena, path_follow(followed, named));
    if (*location == '/' ||
        (path_exists(path_folder(arena, named)) && !is_allowed(path, model->path)))
        return arena_printf(arena, "needs the side file '%s', %soutside the model's folder",
                            location, is_link ? "a link to a file " : "");

    /* A missing file is listed too: whatever took its name would be read as these weights. */
    VECTOR_PUSH(arena, &model->files, mapping);
    if (arena->failed)
        return "";
    Error error;
    Status status =
        (reader->file->is_copy ? mapping_open_copy : mapping_open)(mapping, path, &error);
    if (status == STATUS_OK)
        return NULL;
    *mapping = (Mapping){.path = path};
    arena->failed |= status == STATUS_NO_MEMORY;
    return explain_failure(arena, model, location,
                           starts_with(error.message, path) ? error.message + strlen(path) : "");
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

/* Decides where each payload goes, and streams the bytes there. */
#include <sys/stat.h>

#include "io/io.h"
#include "io/writer.h"
#include "ir/query.h"

enum {
    /* Smaller tensors stay inside: runtimes read shapes and scales before any side file. */
    LEAST_EXTERNAL_SIZE = 1024,
    PAGE_SIZE = 4096, /* runtimes can map a payload that starts on a page */
    BLOCK_SIZE = 2 << 20,
};

typedef struct {
    ProtobufCBuffer buffer; /* first, so that protobuf-c's pointer is ours */
    const Model *model;
    Output *file; /* or else */
    Text *memory;
} Sink;

typedef struct {
    const Model *model;
    Writer writer;
    Onnx__ModelProto *proto;
    Output *files[2]; /* in the order of commit */
    size_t file_count;
} Store;

static Status fail_on_tensor(const Model *model, const Tensor *tensor, const char *name,
                             Error *error)
{
    return fail(error, STATUS_INVALID, "%s%stensor '%s' %s", model->path, *model->path ? ": " : "",
                name, tensor->fault);
}

static bool is_damaged(const Tensor *tensor)
{
    return tensor && (tensor->state == TENSOR_BAD_DATA || tensor->state == TENSOR_BAD_SIDE_FILE);
}

Status model_require_data(const Model *model, Error *error)
{
    for (size_t i = 0; i < model->values.count; i++) {
        const Value *value = model->values.items[i];
        if (is_damaged(value->initializer))
            return fail_on_tensor(model, value->initializer, value->name, error);
    }
    for (size_t i = 0; i < model->nodes.count; i++) {
        const Node *node = model->nodes.items[i];
        for (size_t j = 0; !node->is_removed && j < node->attributes.count; j++) {
            const Attribute *attribute = &node->attributes.items[j];
            if (attribute->kind == ATTRIBUTE_TENSOR && is_damaged(attribute->tensor))
                return fail_on_tensor(model, attribute->tensor, node_label(node), error);
        }
    }
    return STATUS_OK;
}

bool model_uses_file(const Model *model, const char *path)
{
    for (size_t i = 0; i < model->files.count; i++)
        if (mapping_is_file(model->files.items[i], path))
            return true;
    return false;
}

/* A block at a time, so that a mapped payload is never resident as a whole. */
static void pour(ProtobufCBuffer *buffer, size_t size, const uint8_t *data)
{
    const Sink *sink = (const Sink *)buffer;
    for (size_t done = 0; done < size; done += BLOCK_SIZE) {
        Bytes block = {data + done, MIN(size - done, BLOCK_SIZE)};
        if (sink->file)
            output_write(sink->file, block.data, block.size);
        else
            text_append_bytes(sink->memory, block.data, block.size);
        for (size_t i = 0; size >= LEAST_EXTERNAL_SIZE && i < sink->model->files.count; i++)
            mapping_release(sink->model->files.items[i], block);
    }
}

static Status prepare(Store *store, Error *error)
{
    TRY(model_status(store->model, error));
    store->proto = write_model(&store->writer, store->model);
    TRY(arena_status(&store->writer.arena, error));
    for (size_t i = 0; i < store->writer.tensors.count; i++)
        if (store->writer.tensors.items[i].tensor->state == TENSOR_BAD_SIDE_FILE)
            return model_require_data(store->model, error);
    return STATUS_OK;
}

static size_t packed_size(const Store *store)
{
    return onnx__model_proto__get_packed_size(store->proto);
}

static Status pack(Store *store, Output *file, Text *memory, Error *error)
{
    TRY(arena_status(&store->writer.arena, error));
    size_t size = packed_size(store);
    if (size > MAX_MESSAGE_SIZE)
        return fail(error, STATUS_UNSUPPORTED, "the model is past the limit of 2 GiB for one file");
    if (memory && !text_reserve(memory, size))
        return fail_memory(error);
    Sink sink = {{pour}, store->model, file, memory};
    onnx__model_proto__pack_to_buffer(store->proto, &sink.buffer);
    return STATUS_OK;
}

/* PATH.data, unless that would overwrite a side file which the input goes on needing. */
static const char *side_file_path(Store *store, const char *path)
{
    const Model *model = store->model;
    bool is_in_place = model_uses_file(model, path);
    const char *side_path = arena_printf(&store->writer.arena, "%s.data", path);
    for (size_t number = 1; !is_in_place && model_uses_file(model, side_path); number++)
        side_path = arena_printf(&store->writer.arena, "%s.%zu.data", path, number);
    return side_path;
}

static Status write_side_file(Store *store, const char *path, Error *error)
{
    static const uint8_t padding[PAGE_SIZE];
    bool is_too_large = packed_size(store) > MAX_MESSAGE_SIZE;
    const char *side_path = side_file_path(store, path);
    TRY(arena_status(&store->writer.arena, error));
    const char *slash = strrchr(side_path, '/');
    Sink sink = {.model = store->model};
    for (size_t i = 0; i < store->writer.tensors.count; i++) {
        const StoredTensor *stored = &store->writer.tensors.items[i];
        Bytes payload = stored->tensor->payload;
        if (payload.size < LEAST_EXTERNAL_SIZE || !(is_too_large || stored->tensor->side_file))
            continue;
        if (!sink.file) {
            TRY(output_open(&sink.file, side_path, error));
            store->files[store->file_count++] = sink.file;
        }
        output_write(sink.file, padding, -output_size(sink.file) % PAGE_SIZE);
        mark_external(&store->writer, stored, slash ? slash + 1 : side_path,
                      output_size(sink.file));
        pour(&sink.buffer, payload.size, payload.data);
    }
    return STATUS_OK;
}

static Status write_files(Store *store, const char *path, Error *error)
{
    const Model *model = store->model;
    if (model_uses_file(model, path) && !mapping_is_file(model->files.items[0], path))
        return fail(error, STATUS_INVALID, "%s holds the weights of %s; choose another output",
                    path, model->path);
    TRY(prepare(store, error));
    /* A pipe or a device has no folder for a side file. */
    struct stat old;
    if (stat(path, &old) != 0 || S_ISREG(old.st_mode))
        TRY(write_side_file(store, path, error));
    Output *file;
    TRY(output_open(&file, path, error));
    store->files[store->file_count++] = file;
    TRY(pack(store, file, NULL, error));
    return output_commit(store->files, store->file_count, error);
}

static Status finish(Store *store, Status status)
{
    while (store->file_count > 0)
        output_free(store->files[--store->file_count]);
    arena_free(&store->writer.arena);
    return status;
}

Status model_write(const Model *model, const char *path, Error *error)
{
    Store store = {.model = model};
    return finish(&store, write_files(&store, path, error));
}

Status model_stored_size(uint64_t *size, const Model *model, Error *error)
{
    Store store = {.model = model};
    Status status = prepare(&store, error);
    *size = status == STATUS_OK ? packed_size(&store) : 0;
    return finish(&store, status);
}

static Status encode(Store *store, Text *bytes, ValueList *detached, Arena *arena, Error *error)
{
    TRY(prepare(store, error));
    bool is_too_large = packed_size(store) > MAX_MESSAGE_SIZE;
    for (size_t i = 0; is_too_large && i < store->writer.tensors.count; i++) {
        const StoredTensor *stored = &store->writer.tensors.items[i];
        if (stored->value && stored->value->graph == store->model->graph &&
            stored->tensor->payload.size >= LEAST_EXTERNAL_SIZE) {
            mark_external(&store->writer, stored, "detached", 0);
            VECTOR_PUSH(arena, detached, stored->value);
        }
    }
    TRY(arena_status(arena, error));
    return pack(store, NULL, bytes, error);
}

Status model_encode(Text *bytes, ValueList *detached, Arena *arena, const Model *model,
                    Error *error)
{
    Store store = {.model = model};
    return finish(&store, encode(&store, bytes, detached, arena, error));
}

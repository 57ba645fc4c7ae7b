/* Decides where each payload goes, and streams the bytes there. */
#include "io/store.h"

#include "io/io.h"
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

Status model_require_unchanged(const Model *model, Error *error)
{
    for (size_t i = 0; i < model->files.count; i++)
        TRY(mapping_require_unchanged(model->files.items[i], error));
    return STATUS_OK;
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
    TRY(model_require_unchanged(store->model, error));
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

Status store_prepare(Store *store, Error *error)
{
    TRY(prepare(store, error));
    bool is_too_large = packed_size(store) > MAX_MESSAGE_SIZE;
    for (size_t i = 0; i < store->writer.tensors.count; i++) {
        StoredTensor stored = store->writer.tensors.items[i];
        if (stored.tensor->payload.size >= LEAST_EXTERNAL_SIZE &&
            (is_too_large || stored.tensor->side_file))
            VECTOR_PUSH(&store->writer.arena, &store->large, stored);
    }
    return arena_status(&store->writer.arena, error);
}

void store_write_weights(Store *store, Output *side_file)
{
    static const uint8_t padding[PAGE_SIZE];
    Sink sink = {.model = store->model, .file = side_file};
    for (size_t i = 0; i < store->large.count; i++) {
        Bytes payload = store->large.items[i].tensor->payload;
        output_write(side_file, padding, -output_size(side_file) % PAGE_SIZE);
        pour(&sink.buffer, payload.size, payload.data);
    }
}

Status store_write_graph(Store *store, Output *file, const char *location, Error *error)
{
    uint64_t offset = 0;
    for (size_t i = 0; location && i < store->large.count; i++) {
        offset += -offset % PAGE_SIZE;
        mark_external(&store->writer, &store->large.items[i], location, offset);
        offset += store->large.items[i].tensor->payload.size;
    }
    return pack(store, file, NULL, error);
}

static Status finish(Store *store, Status status)
{
    arena_free(&store->writer.arena);
    return status;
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
    TRY(pack(store, NULL, bytes, error));
    return model_require_unchanged(store->model, error);
}

Status model_encode(Text *bytes, ValueList *detached, Arena *arena, const Model *model,
                    Error *error)
{
    Store store = {.model = model};
    return finish(&store, encode(&store, bytes, detached, arena, error));
}

#include "passes/weight_store.h"

#include "base/scratch_file.h"

enum { MOST_IN_MEMORY = 32 << 20, LEAST_FILE_SIZE = 64 << 20, COPY_BLOCK = 2 << 20 };

/* Only a model that was read from a file closes its mappings, and the first must be that file. */
static bool make_room(WeightStore *store, Model *model, size_t size)
{
    if (store->file && size <= store->left)
        return true;
    if (model->source || model->files.count == 0)
        return false;
    Mapping *file = ARENA_NEW(&model->arena, Mapping);
    if (file)
        VECTOR_PUSH(&model->arena, &model->files, file);
    if (model->arena.failed)
        return false;
    size_t room = MAX(size, LEAST_FILE_SIZE);
    uint8_t *bytes = scratch_file_map(file, room);
    if (!bytes) {
        model->files.count--;
        return false;
    }
    *store = (WeightStore){store->in_memory, file, bytes, room};
    return true;
}

const Tensor *weight_store_add(WeightStore *store, Model *model, const Tensor *tensor)
{
    size_t size = tensor->payload.size;
    if (size == 0 || store->in_memory + size <= MOST_IN_MEMORY || !make_room(store, model, size)) {
        store->in_memory += size;
        return tensor_copy(&model->arena, tensor);
    }
    for (size_t done = 0; done < size; done += COPY_BLOCK) {
        size_t block = MIN(size - done, COPY_BLOCK);
        memcpy(store->next + done, tensor->payload.data + done, block);
        mapping_release(store->file, (Bytes){store->next + done, block});
    }
    Tensor *copy =
        tensor_view(&model->arena, tensor->type, tensor->rank, tensor->dims, store->next);
    if (copy)
        copy->mapping = store->file;
    store->next += size;
    store->left -= size;
    return copy;
}

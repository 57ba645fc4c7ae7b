/* Loading one sample. */
#include "data/array/noise.h"
#include "data/contents.h"

typedef struct {
    Sample *sample;
    Arena *arena;
    Dataset *dataset;
    Tensor **batches;  /* for each source of images */
    size_t filled;     /* places in them */
    TensorList arrays; /* of the last sound row */
    bool is_damaged;   /* after a failure: the row's file is at fault */
} Loader;

static Status read_picture(Picture *picture, Arena *arena, const char *path, Error *error)
{
    *picture = (Picture){.path = path};
    Mapping file;
    TRY(mapping_open(&file, path, error));
    Status status = image_decode(&picture->image, arena, file.bytes, error);
    mapping_close(&file);
    return status == STATUS_OK ? status : error_prefix(error, "%s", path);
}

static Status load_row(Loader *loader, const Row *row, Error *error)
{
    const DataSourceList *sources = &loader->dataset->sources;
    Picture shown = {0};
    TensorList arrays = {0};
    for (size_t i = 0; i < sources->count; i++) {
        const DataSource *source = &sources->items[i];
        const Item *item = row_item(row, source);
        if (!source->has_images) {
            TRY(source_read_arrays(&arrays, &loader->is_damaged, loader->arena, source, item,
                                   error));
            continue;
        }
        Picture picture;
        loader->is_damaged =
            read_picture(&picture, loader->arena, item->file->path, error) != STATUS_OK;
        if (loader->is_damaged)
            return error->status;
        const Preprocessing *preprocessing = &source->preprocessing;
        TRY(preprocess(loader->batches[i], loader->filled % preprocessing->batch, &picture,
                       preprocessing, error));
        if (!shown.path)
            shown = picture;
    }
    if (shown.path)
        VECTOR_PUSH(loader->arena, &loader->sample->pictures, shown);
    loader->arrays = arrays;
    loader->filled++;
    return arena_status(loader->arena, error);
}

static Status record_damage(Dataset *dataset, Row *row, Error *error)
{
    pthread_mutex_lock(dataset->lock);
    if (!row->damage)
        row->damage = arena_strdup(&dataset->arena, error->message);
    Status status = arena_status(&dataset->arena, error);
    pthread_mutex_unlock(dataset->lock);
    return status;
}

static void repeat_to_fill(Tensor *tensor, size_t filled, size_t batch)
{
    uint8_t *data = tensor_data(tensor);
    size_t size = tensor->payload.size / batch;
    for (size_t place = filled; place < batch; place++)
        memcpy(data + place * size, data + place % filled * size, size);
}

static Status load_rows(Loader *loader, Error *error)
{
    Dataset *dataset = loader->dataset;
    size_t first = loader->sample->index * dataset->batch;
    for (size_t i = first; i < MIN(first + dataset->batch, dataset->rows.count); i++) {
        Status status = load_row(loader, &dataset->rows.items[i], error);
        if (status != STATUS_OK && status != STATUS_NO_MEMORY && loader->is_damaged)
            status = record_damage(dataset, &dataset->rows.items[i], error);
        TRY(status);
    }
    return STATUS_OK;
}

static Status load_sample(Sample *sample, Arena *arena, Dataset *dataset, size_t index,
                          Error *error)
{
    *sample = (Sample){.index = index, .name = dataset_sample_name(dataset, index)};
    if (dataset_is_random(dataset))
        return noise_make(&sample->inputs, arena, &dataset->inputs, index, error);
    const DataSourceList *sources = &dataset->sources;
    Loader loader = {sample, arena, dataset,
                     .batches = ARENA_ARRAY(arena, Tensor *, sources->count)};
    for (size_t i = 0; loader.batches && i < sources->count; i++) {
        const Preprocessing *form = &sources->items[i].preprocessing;
        if (sources->items[i].has_images)
            loader.batches[i] = tensor_new(arena, form->element, form->rank, form->dims);
    }
    if (!loader.batches || arena->failed)
        return fail_memory(error);
    TRY(load_rows(&loader, error));
    sample->is_skipped = loader.filled == 0;
    sample->inputs = loader.arrays;
    for (size_t i = 0; !sample->is_skipped && i < sources->count; i++) {
        const DataSource *source = &sources->items[i];
        if (!source->has_images)
            continue;
        repeat_to_fill(loader.batches[i], loader.filled, source->preprocessing.batch);
        VECTOR_PUSH(arena, &sample->inputs,
                    (NamedTensor){source->inputs.items[0]->name, loader.batches[i]});
    }
    return arena_status(arena, error);
}

Status dataset_load(Sample *sample, Arena *arena, Dataset *dataset, size_t index, Error *error)
{
    TRY(load_sample(sample, arena, dataset, index, error));
    sample_quantize(sample, arena, dataset);
    return arena_status(arena, error);
}

/* Opening a dataset: its sources, their pairing into rows, and its descriptions. */
#include "base/memory.h"
#include "base/printable.h"
#include "data/array/noise.h"
#include "data/contents.h"
#include "data/image/assume.h"

enum { USUAL_NOISE_SAMPLES = 8 };

static Status open_noise(Dataset *dataset, const Model *model, const DataOptions *options,
                         Error *error)
{
    Arena *arena = &dataset->arena;
    if (options->sources.count > 0)
        return fail(error, STATUS_INVALID, "give either --data or --random-data");
    TRY(noise_choose_sizes(&dataset->inputs, arena, model, &options->image, error));
    size_t count = options->limit > 0 ? options->limit : USUAL_NOISE_SAMPLES;
    for (size_t i = 0; i < count && !arena->failed; i++)
        VECTOR_PUSH(arena, &dataset->rows,
                    (Row){i, arena_printf(arena, "random sample %zu", i + 1), NULL});
    return arena_status(arena, error);
}

/* The source that has the most items, which the others must match. */
static Status find_leader(const DataSource **leader, const DataSourceList *sources, Error *error)
{
    *leader = &sources->items[0];
    for (size_t i = 1; i < sources->count; i++) {
        const DataSource *source = &sources->items[i];
        if (source->items.count > 1 && (*leader)->items.count > 1 &&
            source->items.count != (*leader)->items.count)
            return fail(error, STATUS_INVALID,
                        "%s has %zu samples but %s has %zu, so they cannot be paired",
                        (*leader)->paths.items[0], (*leader)->items.count, source->paths.items[0],
                        source->items.count);
        if (source->items.count > (*leader)->items.count)
            *leader = source;
    }
    return STATUS_OK;
}

static Status choose_batch(Dataset *dataset, Error *error)
{
    const DataSourceList *sources = &dataset->sources;
    for (size_t i = 0; i < sources->count; i++)
        dataset->batch = MAX(dataset->batch, sources->items[i].preprocessing.batch);
    for (size_t i = 0; i < sources->count; i++) {
        const DataSource *source = &sources->items[i];
        if (source->items.count > 1 && MAX(source->preprocessing.batch, 1) != dataset->batch)
            return fail(error, STATUS_INVALID, "%s: cannot be paired with images in batches of %zu",
                        source->paths.items[0], dataset->batch);
    }
    return STATUS_OK;
}

static bool is_sound(const Row *row, const DataSourceList *sources)
{
    for (size_t i = 0; i < sources->count; i++)
        if (row_item(row, &sources->items[i])->file->damage)
            return false;
    return true;
}

static Status make_rows(Dataset *dataset, size_t limit, Error *error)
{
    const DataSource *leader;
    TRY(find_leader(&leader, &dataset->sources, error));
    for (size_t i = 0; i < leader->items.count; i++)
        if (is_sound(&(Row){.item = i}, &dataset->sources))
            VECTOR_PUSH(&dataset->arena, &dataset->rows, (Row){.item = i});
    TRY(arena_status(&dataset->arena, error));
    size_t total = dataset->rows.count;
    if (total == 0)
        return fail(error, STATUS_INVALID, "no usable sample: each pair has a damaged file");
    dataset->rows.count = limit > 0 ? MIN(limit, total) : total;
    for (size_t i = 0; i < dataset->rows.count; i++) {
        Row row = dataset->rows.items[pick_evenly(i, dataset->rows.count, total)];
        const Item *item = row_item(&row, leader);
        bool is_stacked =
            item->place > 0 || (row.item + 1 < leader->items.count && item[1].place > 0);
        row.name = is_stacked
                       ? arena_printf(&dataset->arena, "%s[%zu]", item->file->path, item->place)
                       : item->file->path;
        dataset->rows.items[i] = row;
    }
    return arena_status(&dataset->arena, error);
}

static Status open_sources(Dataset *dataset, const Model *model, const DataOptions *options,
                           Error *error)
{
    DataSourceList *sources = &dataset->sources;
    if (options->sources.count == 0) {
        error_set(error, STATUS_INVALID, "no samples were given");
        return error_hint(error, "give --data PATH, or --random-data for a smoke test");
    }
    TRY(sources_assign(sources, &dataset->arena, &dataset->inputs, &options->sources, error));
    for (size_t i = 0; i < sources->count; i++) {
        DataSource *source = &sources->items[i];
        TRY(source_open(source, &dataset->arena, model, options, sources->count == 1, error));
        if (dataset->class_names.count == 0)
            dataset->class_names = source->listing.class_names;
    }
    TRY(choose_batch(dataset, error));
    return make_rows(dataset, options->limit, error);
}

/* The model's own names say what its classes are; those of a data.yaml are the fallback. */
static void read_class_names(Dataset *dataset, const Model *model)
{
    dataset->exported = ultralytics_read(&dataset->arena, model);
    if (dataset->exported.names.count > 0)
        dataset->class_names = dataset->exported.names;
}

void dataset_describe_preprocessing(Dataset *dataset)
{
    Arena *arena = &dataset->arena;
    dataset->preprocessing = dataset_is_random(dataset) ? "random" : "none";
    dataset->assumptions = "";
    for (size_t i = 0; i < dataset->sources.count; i++) {
        const DataSource *source = &dataset->sources.items[i];
        if (!source->has_images)
            continue;
        Text text = {0};
        text_append_image_options(&text, &source->preprocessing.options);
        const char *line = text_finish(&text, arena);
        line += strspn(line, " ");
        const char *story = preprocessing_story(arena, &source->preprocessing);
        if (!dataset->assumptions[0]) {
            dataset->preprocessing = line;
            dataset->assumptions = story;
        } else if (!same_string(line, dataset->preprocessing)) {
            const char *name = printable(arena, source->inputs.items[0]->name);
            dataset->preprocessing =
                arena_printf(arena, "%s; for '%s': %s", dataset->preprocessing, name, line);
            dataset->assumptions =
                arena_printf(arena, "%s; for '%s': %s", dataset->assumptions, name, story);
        }
    }
}

static Status fill(Dataset *dataset, const Model *model, const DataOptions *options, Error *error)
{
    dataset->batch = 1;
    dataset->lock = ARENA_NEW(&dataset->arena, pthread_mutex_t);
    TRY(arena_status(&dataset->arena, error));
    pthread_mutex_init(dataset->lock, NULL);
    TRY(inputs_list(&dataset->inputs, &dataset->arena, model, error));
    TRY(options->random ? open_noise(dataset, model, options, error)
                        : open_sources(dataset, model, options, error));
    read_class_names(dataset, model);
    dataset_describe_preprocessing(dataset);
    return STATUS_OK;
}

Status dataset_open(Dataset **dataset, const Model *model, const DataOptions *options, Error *error)
{
    *dataset = memory_new(1, sizeof **dataset);
    if (!*dataset)
        return fail_memory(error);
    Status status = fill(*dataset, model, options, error);
    if ((*dataset)->arena.failed)
        status = fail_memory(error);
    if (status != STATUS_OK) {
        dataset_free(*dataset);
        *dataset = NULL;
    }
    return status;
}

void dataset_free(Dataset *dataset)
{
    if (!dataset)
        return;
    for (size_t i = 0; i < dataset->sources.count; i++)
        source_close(&dataset->sources.items[i]);
    if (dataset->lock)
        pthread_mutex_destroy(dataset->lock);
    arena_free(&dataset->arena);
    memory_free(dataset);
}

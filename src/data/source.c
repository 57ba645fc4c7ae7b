#include "data/source.h"

#include "base/path.h"
#include "data/image/assume.h"
#include "data/listing/examine.h"

static DataSource *source_for(DataSourceList *sources, Arena *arena, const Input *named)
{
    for (size_t i = 0; i < sources->count; i++)
        if (sources->items[i].named == named)
            return &sources->items[i];
    VECTOR_PUSH(arena, sources, (DataSource){.named = named});
    return arena->failed ? NULL : &sources->items[sources->count - 1];
}

/* Both a name and a path may hold '='. */
static Status split_argument(const Input **named, const char **path, Arena *arena,
                             const InputList *inputs, const char *argument, Error *error)
{
    for (const char *sign = strchr(argument, '='); sign; sign = strchr(sign + 1, '=')) {
        *named = inputs_find(inputs, arena_strndup(arena, argument, (size_t)(sign - argument)));
        *path = sign + 1;
        if (*named)
            return arena_status(arena, error);
    }
    *named = NULL;
    *path = argument;
    const char *names = inputs_names(arena, inputs);
    TRY(arena_status(arena, error));
    if (strchr(argument, '=') && !path_exists(argument))
        return fail(error, STATUS_INVALID,
                    "--data %s: there is no such file, and no input '%.*s'; the model has %s",
                    argument, (int)strcspn(argument, "="), argument, names);
    return STATUS_OK;
}

static Status give_input(DataSourceList *sources, Arena *arena, Input *input, Error *error)
{
    DataSource *feeder = NULL;
    for (size_t i = 0; i < sources->count; i++)
        if (sources->items[i].named == input || (!feeder && !sources->items[i].named))
            feeder = &sources->items[i];
    if (!feeder) {
        error_set(error, STATUS_INVALID, "no data was given for input '%s'", input->name);
        return error_hint(error, "add --data %s=PATH", input->name);
    }
    VECTOR_PUSH(arena, &feeder->inputs, input);
    return arena_status(arena, error);
}

Status sources_assign(DataSourceList *sources, Arena *arena, const InputList *inputs,
                      const StringList *arguments, Error *error)
{
    for (size_t i = 0; i < arguments->count; i++) {
        const Input *named;
        const char *path;
        TRY(split_argument(&named, &path, arena, inputs, arguments->items[i], error));
        DataSource *source = source_for(sources, arena, named);
        if (!source)
            return fail_memory(error);
        VECTOR_PUSH(arena, &source->paths, arena_strdup(arena, path));
    }
    for (size_t i = 0; i < inputs->count; i++)
        TRY(give_input(sources, arena, inputs->items[i], error));
    for (size_t i = 0; i < sources->count; i++)
        if (sources->items[i].inputs.count == 0)
            return fail(error, STATUS_INVALID,
                        "--data %s: the model has no input left for it to feed",
                        sources->items[i].paths.items[0]);
    return STATUS_OK;
}

static bool is_alone(const DataSource *source)
{
    return source->listing.files.count == 1 && source->listing.files.items[0].kind != FILE_TEST_SET;
}

static Status add_arrays(DataSource *source, Arena *arena, DataFile *file, Error *error)
{
    ArrayFeed feed;
    Status status = array_feed_open(&feed, file, &source->inputs, is_alone(source), error);
    if (status == STATUS_OK && is_alone(source) && feed.samples > 1 &&
        array_feed_is_compressed(&feed)) {
        status = array_feed_unpack(&feed, error);
        source->unpacked = arena_copy(arena, &feed, 1, sizeof feed);
    }
    if (!source->unpacked)
        array_feed_close(&feed);
    if (status != STATUS_OK && (status == STATUS_NO_MEMORY || !feed.is_damaged))
        return status;
    if (status != STATUS_OK)
        file->damage = arena_strdup(arena, error->message);
    for (size_t place = 0; place < (file->damage ? 1 : feed.samples) && !arena->failed; place++)
        VECTOR_PUSH(arena, &source->items, (Item){file, place});
    return arena_status(arena, error);
}

static Status require_items(const DataSource *source, Error *error)
{
    const DataFileList *files = &source->listing.files;
    for (size_t i = 0; i < files->count; i++)
        if (!files->items[i].damage)
            return STATUS_OK;
    if (files->count == 1 && same_string(files->items[0].path, source->paths.items[0]))
        error_set(error, STATUS_INVALID, "no usable sample: %s", files->items[0].damage);
    else if (files->count > 0)
        error_set(error, STATUS_INVALID, "%s: no usable sample among %zu file%s, such as %s",
                  source->paths.items[0], files->count, plural(files->count),
                  files->items[0].damage);
    else if (source->listing.unread)
        error_set(error, STATUS_INVALID, "%s: no usable sample, only pictures in other formats: %s",
                  source->paths.items[0], source->listing.unread);
    else
        error_set(error, STATUS_INVALID, "%s: no usable sample", source->paths.items[0]);
    return error_hint(error, "looked for " IMAGE_FORMATS " images, .npy and .npz arrays, and "
                             "test_data_set folders with an input_0.pb");
}

static Status prepare_images(DataSource *source, Arena *arena, const Model *model,
                             const ImageOptions *options, Error *error)
{
    const char *names = inputs_names(arena, &source->inputs);
    TRY(arena_status(arena, error));
    if (source->inputs.count > 1) {
        error_set(error, STATUS_INVALID, "%s: images can feed one input, but the model has %s",
                  source->paths.items[0], names);
        return error_hint(error, "give --data NAME=PATH for each");
    }
    return preprocessing_choose(&source->preprocessing, arena, model, source->inputs.items[0],
                                options, error);
}

Status source_open(DataSource *source, Arena *arena, const Model *model, const DataOptions *options,
                   bool may_thin, Error *error)
{
    for (size_t i = 0; i < source->paths.count; i++)
        TRY(listing_add(&source->listing, arena, source->paths.items[i], options, error));
    TRY(listing_examine(&source->listing, arena, may_thin ? options->limit : 0, error));
    for (size_t i = 0; i < source->listing.files.count; i++) {
        DataFile *file = &source->listing.files.items[i];
        source->has_images |= !file->damage && file->kind == FILE_IMAGE;
        if (file->damage || file->kind == FILE_IMAGE)
            VECTOR_PUSH(arena, &source->items, (Item){file, 0});
        else
            TRY(add_arrays(source, arena, file, error));
    }
    TRY(arena_status(arena, error));
    TRY(require_items(source, error));
    return source->has_images ? prepare_images(source, arena, model, &options->image, error)
                              : STATUS_OK;
}

void source_close(DataSource *source)
{
    if (source->unpacked)
        array_feed_close(source->unpacked);
}

Status source_read_arrays(TensorList *tensors, bool *is_damaged, Arena *arena,
                          const DataSource *source, const Item *item, Error *error)
{
    ArrayFeed feed = source->unpacked ? *source->unpacked : (ArrayFeed){0};
    Status status = STATUS_OK;
    if (!source->unpacked)
        status = array_feed_open(&feed, item->file, &source->inputs, is_alone(source), error);
    if (status == STATUS_OK && item->place >= feed.samples)
        status = fail(error, STATUS_INVALID, "%s: changed while it was in use", item->file->path);
    if (status == STATUS_OK)
        status = array_feed_read(tensors, arena, &feed, item->place, error);
    *is_damaged = feed.is_damaged;
    if (!source->unpacked)
        array_feed_close(&feed);
    return status;
}

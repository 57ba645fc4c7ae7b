#include "tools/cli/data_options.h"

#include "data/pixels.h"
#include "tools/cli/console.h"
#include "tools/cli/outputs.h"

static Status option_image(const OptionUse *use, Error *error)
{
    return image_options_set(use->field, use->option->name, use->argument, error);
}

static Status option_data(const OptionUse *use, Error *error)
{
    DataOptions *options = use->field;
    if (!options->pipes)
        options->pipes =
            arena_copy(use->arena, &(PipeCache){.arena = use->arena}, 1, sizeof(PipeCache));
    OptionUse source = *use;
    source.field = &options->sources;
    return option_repeated(&source, error);
}

const Option data_options[] = {
    {"data", 0, "[NAME=]PATH", option_data, 0,
     "samples: a folder of images or arrays, a list of paths, a data.yaml, a .npy or .npz; with "
     "NAME, for that input alone"},
    {"limit", 0, "N", option_positive, offsetof(DataOptions, limit),
     "use N samples, picked evenly from all"},
    {"split", 0, SPLIT_WORDS, option_choice, offsetof(DataOptions, split),
     "the part of a data.yaml to use (auto: train to calibrate, val to compare)"},
    {"random-data", 0, NULL, option_flag, offsetof(DataOptions, random),
     "use seeded noise; good only for a smoke test"},
    {0},
};

const Option image_options[] = {
    {"preset", 0, PRESET_WORDS, option_image, offsetof(DataOptions, image),
     "whose preprocessing to follow where the options below leave it open"},
    {"size", 0, "H[xW]", option_image, offsetof(DataOptions, image),
     "the input's height and width, where the model leaves them free"},
    {"resize", 0, RESIZE_WORDS, option_image, offsetof(DataOptions, image),
     "how an image is brought to that size"},
    {"crop-fraction", 0, "F", option_image, offsetof(DataOptions, image),
     "how much of the shorter side the centre crop keeps"},
    {"interpolation", 0, INTERPOLATION_WORDS, option_image, offsetof(DataOptions, image),
     "whose bilinear resizing to follow; only Pillow's antialiases (auto: that for a crop)"},
    {"channels", 0, CHANNEL_WORDS, option_image, offsetof(DataOptions, image),
     "the order of the colours"},
    {"layout", 0, LAYOUT_WORDS, option_image, offsetof(DataOptions, image),
     "the order of the axes"},
    {"scale", 0, "S", option_image, offsetof(DataOptions, image),
     "a value is (pixel * S - mean) / std; for example 1/255"},
    {"mean", 0, "M[,M,M]", option_image, offsetof(DataOptions, image),
     "for all channels, or for each"},
    {"std", 0, "D[,D,D]", option_image, offsetof(DataOptions, image),
     "for all channels, or for each"},
    {0},
};

static bool asks_for_preprocessing(const ImageOptions *options)
{
    Text given = {0};
    text_append_image_options(&given, options);
    bool asks = given.length > 0 || options->preset != PRESET_AUTO;
    text_free(&given);
    return asks;
}

void data_announce(const Command *command, const Dataset *dataset, const DataOptions *options)
{
    Arena arena = {0};
    StringList notes = dataset_notes(&arena, dataset);
    for (size_t i = 0; i < notes.count; i++)
        console_warn(command, "%s", notes.items[i]);
    if (dataset_is_random(dataset))
        console_warn(
            command,
            "random data shows only that the model runs; ranges and accuracy need real samples");
    else if (dataset_has_images(dataset))
        fprintf(stderr, "%s: preprocessing: %s\n", command->name, dataset_assumptions(dataset));
    else if (asks_for_preprocessing(&options->image))
        console_warn(command, "arrays are fed as they are; the options for images have no effect");
    const char *doubt = dataset_pixel_doubt(&arena, dataset);
    if (doubt)
        console_warn(command, "%s", doubt);
    arena_free(&arena);
}

Status data_open(Dataset **dataset, const Command *command, const Model *model,
                 const DataOptions *options, Error *error)
{
    TRY(dataset_open_quantizing(dataset, model, options, error));
    TRY(dataset_estimate_footprint(*dataset, model, error));
    data_announce(command, *dataset, options);
    return STATUS_OK;
}

/* Here, so that the tools which read no data need not link its libraries. */
Status outputs_spare_data(const Outputs *outputs, const Dataset *dataset, Error *error)
{
    Arena *arena = &outputs->command->arena;
    const char *input = dataset ? dataset_find_own_file(arena, dataset, &outputs->paths) : NULL;
    return input ? outputs_refuse_input(input, error) : arena_status(arena, error);
}

void data_warn_skipped(const Command *command, const Dataset *dataset)
{
    if (!dataset)
        return;
    Arena arena = {0};
    StringList skipped = dataset_skipped(&arena, dataset);
    for (size_t i = 0; i < skipped.count; i++)
        console_warn(command, "skipped %s", skipped.items[i]);
    if (skipped.count > 0)
        console_warn(command, "skipped %zu file%s in all", skipped.count, plural(skipped.count));
    arena_free(&arena);
}

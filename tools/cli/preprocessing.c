#include "tools/cli/preprocessing.h"

#include "compare/preprocessing/find.h"
#include "tools/cli/console.h"
#include "tools/cli/data_options.h"

Status data_open_tried(Dataset **dataset, const Command *command, const Model *model,
                       const DataOptions *options, Runtime *runtime, size_t threads, Error *error)
{
    TRY(dataset_open(dataset, model, options, error));
    TRY(dataset_estimate_footprint(*dataset, model, error));
    Progress progress = console_progress();
    RunSetup setup = {runtime, all_samples(*dataset),
                      .workers = {threads, &progress, "trying preprocessing"}};
    TRY(preprocessing_find(&setup, model, error));
    data_announce(command, *dataset, options);
    return STATUS_OK;
}

void json_add_preprocessing(Json *json, json_t *root, const Dataset *dataset)
{
    const Pixels *pixels = dataset ? dataset_pixels(dataset) : NULL;
    if (!pixels) {
        json_add_null(json, root, "preprocessing");
        return;
    }
    Arena arena = {0};
    json_t *object = json_add_object(json, root, "preprocessing");
    json_add_string(json, object, "options", dataset_preprocessing(dataset));
    json_add_string(json, object, "source", pixel_origin_name(pixels->origin));
    json_add_string(json, object, "explanation", dataset_assumptions(dataset));
    json_t *candidates = json_add_array(json, object, "candidates");
    for (size_t i = 0; i < pixels->rivals.count; i++)
        json_add_string(json, candidates, NULL,
                        pixel_form_options(&arena, &pixels->rivals.items[i]));
    json->failed |= arena.failed;
    arena_free(&arena);
}

#include "tools/prune/verify.h"

#include "tools/cli/console.h"

static void warn_of_doubts(const Command *command, const Verification *result, bool is_random)
{
    for (size_t i = 0; i < result->always_empty.count; i++)
        console_warn(command, "output '%s' was empty on every sample, which proves little%s",
                     result->always_empty.items[i], is_random ? "; give --data" : "");
    for (size_t i = 0; i < result->not_compared.count; i++)
        console_warn(command, "output '%s' is no tensor of numbers, and was not compared",
                     result->not_compared.items[i]);
}

static Status open_samples(Dataset **dataset, const Outputs *outputs, const Settings *settings,
                           const Model *model, Error *error)
{
    if (settings->data.sources.count == 0) {
        DataOptions noise = settings->data;
        noise.random = true;
        return dataset_open(dataset, model, &noise, error);
    }
    TRY(data_open(dataset, outputs->command, model, &settings->data, error));
    return outputs_spare_data(outputs, *dataset, error);
}

Status verify_pruning(Summary *summary, const Outputs *outputs, const Model *after, Error *error)
{
    Command *command = outputs->command;
    const Settings *settings = summary->settings;
    /* Unoptimized, so that a difference is ours and not the runtime's. */
    Progress progress = console_progress();
    RunSetup setup = {.workers = {settings->runtime.threads, &progress, "verifying"},
                      .optimization = OPTIMIZE_NONE,
                      .provider = settings->runtime.provider};
    Dataset *dataset = NULL;
    Status status = runtime_open(&setup.runtime, settings->runtime.library, error);
    if (status == STATUS_OK)
        status = open_samples(&dataset, outputs, settings, after, error);
    if (status == STATUS_OK) {
        setup.samples = all_samples(dataset);
        status = models_verify(&summary->verification, &command->arena, &setup,
                               summary->result->reference, after, error);
        if (status != STATUS_OK && dataset_is_random(dataset) && !error->hint[0])
            error_hint(error, "if the noise does not suit it, give --data, or sizes with --input");
    }
    if (status == STATUS_OK) {
        summary->verified_on_noise = dataset_is_random(dataset);
        warn_of_doubts(command, &summary->verification, summary->verified_on_noise);
    }
    data_warn_skipped(command, dataset);
    dataset_free(dataset);
    runtime_free(setup.runtime);
    return status;
}

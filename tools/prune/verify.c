#include "tools/prune/verify.h"

#include "tools/cli/console.h"
#include "tools/cli/verdict.h"

/* Enough to show samples that leak into each other. */
enum { TRIAL_BATCH = 3 };

static Status open_for(Dataset **dataset, const Outputs *outputs, const Summary *summary,
                       const Model *model, Error *error)
{
    DataOptions options = summary->settings->data;
    if (summary->settings->takes_pixels)
        options.image = summary->pixels.remaining;
    if (options.sources.count == 0) {
        options.random = true;
        return dataset_open(dataset, model, &options, error);
    }
    TRY(data_open(dataset, outputs->command, model, &options, error));
    return outputs_spare_data(outputs, *dataset, error);
}

static Status open_samples(Dataset **dataset, const Outputs *outputs, const Summary *summary,
                           Error *error)
{
    if (summary->settings->pipeline.batch != DYNAMIC_BATCH || !summary->result->traced_batch)
        return open_for(dataset, outputs, summary, summary->model, error);
    Model *fixed;
    TRY(model_clone(&fixed, summary->model, error));
    model_declare_batch(fixed, TRIAL_BATCH);
    Status status = model_status(fixed, error);
    if (status == STATUS_OK)
        status = open_for(dataset, outputs, summary, fixed, error);
    model_free(fixed);
    return status;
}

static Status compare(Summary *summary, Command *command, RunSetup *setup, Dataset *dataset,
                      Error *error)
{
    const PipelineResult *result = summary->result;
    Rewrite rewrite = {result->reference, summary->model, result->decoder, summary->pixels.inputs,
                       result->traced_batch};
    setup->samples = all_samples(dataset);
    summary->verified_on_noise = dataset_is_random(dataset);
    Status status = models_verify(&summary->verification, &command->arena, setup, &rewrite, error);
    if (status != STATUS_OK && summary->verified_on_noise && !error->hint[0])
        error_hint(error, "if the noise does not suit it, give --data, or sizes with --input");
    TRY(status);
    summary->is_verified = true;
    if (summary->verification.optimizer_fault)
        console_warn(command,
                     "ONNX Runtime's optimizer is at fault, on the original too: a default "
                     "session %s. The models were compared without it; onnx-run finds the node",
                     summary->verification.optimizer_fault);
    if (!summary->verification.mismatch)
        console_explain(command, &summary->verification.verdict, true);
    return STATUS_OK;
}

Status verify_pruning(Summary *summary, const Outputs *outputs, Error *error)
{
    Command *command = outputs->command;
    const Settings *settings = summary->settings;
    /* First unoptimized, so that a difference is ours and not the runtime's. */
    Progress progress = console_progress();
    RunSetup setup = {.workers = {settings->runtime.threads, &progress, "verifying"},
                      .optimization = OPTIMIZE_NONE,
                      .provider = settings->runtime.provider};
    Dataset *dataset = NULL;
    Status status = runtime_open(&setup.runtime, settings->runtime.library, error);
    if (status == STATUS_OK)
        status = open_samples(&dataset, outputs, summary, error);
    if (status == STATUS_OK)
        status = compare(summary, command, &setup, dataset, error);
    bool is_asked =
        settings->verify || settings->data.sources.count > 0 || settings->runtime.library;
    if (status != STATUS_OK && status != STATUS_NO_MEMORY && !is_asked &&
        (!dataset || summary->verification.is_original_at_fault)) {
        console_warn(command, "the result was not verified: %s", error->message);
        summary->verification = (Verification){0};
        status = STATUS_OK;
    }
    data_warn_skipped(command, dataset);
    dataset_free(dataset);
    runtime_free(setup.runtime);
    return status;
}

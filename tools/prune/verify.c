#include "tools/prune/verify.h"

#include "compare/verify.h"
#include "tools/cli/console.h"

static void describe(Text *text, const Command *command, const Verification *result, bool is_random)
{
    for (size_t i = 0; i < result->always_empty.count; i++)
        console_warn(command, "output '%s' was empty on every sample, which proves little%s",
                     result->always_empty.items[i], is_random ? "; give --data" : "");
    for (size_t i = 0; i < result->not_compared.count; i++)
        console_warn(command, "output '%s' is no tensor of numbers, and was not compared",
                     result->not_compared.items[i]);
    if (result->mismatch)
        text_printf(text, "verification failed: %s\n", result->mismatch);
    else
        text_printf(text,
                    "verified %zu output%s on %zu %ssample%s; the largest difference is %.2g\n",
                    result->outputs, plural(result->outputs), result->samples,
                    is_random ? "random " : "", plural(result->samples), result->largest);
}

static Status open_samples(Dataset **dataset, const Command *command, const Settings *settings,
                           const Model *model, Error *error)
{
    if (settings->data.sources.count == 0) {
        DataOptions noise = settings->data;
        noise.random = true;
        return dataset_open(dataset, model, &noise, error);
    }
    TRY(data_open(dataset, command, model, &settings->data, error));
    const char *outputs[] = {settings->output, settings->exclusions};
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        if (outputs[i] && dataset_uses_file(*dataset, outputs[i]))
            return fail(error, STATUS_INVALID, "%s: is a part of the data", outputs[i]);
    return STATUS_OK;
}

Status verify_pruning(bool *agree, Text *text, Command *command, const Settings *settings,
                      Model *before, const Model *after, Error *error)
{
    ChangeLog unshown = {0};
    Status status = model_make_loadable(before, &unshown, error);
    change_log_free(&unshown);
    TRY(status);

    /* Unoptimized, so that a difference is ours and not the runtime's. */
    Progress progress = console_progress();
    Bench bench = {.workers = {settings->runtime.threads, &progress, "verifying"},
                   .optimization = OPTIMIZE_NONE,
                   .provider = settings->runtime.provider};
    Dataset *dataset = NULL;
    Verification result;
    status = runtime_open(&bench.runtime, settings->runtime.library, error);
    if (status == STATUS_OK)
        status = open_samples(&dataset, command, settings, after, error);
    if (status == STATUS_OK) {
        bench.samples = all_samples(dataset);
        status = models_verify(&result, &command->arena, &bench, before, after, error);
        if (status != STATUS_OK && dataset_is_random(dataset) && !error->hint[0])
            error_hint(error, "if the noise does not suit it, give --data, or sizes with --input");
    }
    if (status == STATUS_OK) {
        describe(text, command, &result, dataset_is_random(dataset));
        *agree = !result.mismatch;
    }
    data_warn_skipped(command, dataset);
    dataset_free(dataset);
    runtime_free(bench.runtime);
    return status;
}

/* onnx-quant: repairs a model, quantizes it, and measures the result. */
#include "base/same_file.h"
#include "html/reports.h"
#include "io/io.h"
#include "tools/cli/console.h"
#include "tools/quant/summary.h"

typedef struct {
    Command command;
    Settings settings;
    Progress progress;
    Model *model;
    QuantSources sources;
    QuantResult result;
} Tool;

static bool is_input(const Tool *tool, const char *path)
{
    for (size_t i = 0; i < tool->settings.stats.count; i++)
        if (paths_lead_to_same_file(path, tool->settings.stats.items[i]))
            return true;
    if (tool->sources.dataset && dataset_uses_file(tool->sources.dataset, path))
        return true;
    bool replaces_model =
        path == tool->settings.output && paths_lead_to_same_file(path, tool->settings.model);
    return model_uses_file(tool->model, path) && !replaces_model;
}

static Status check_outputs(const Tool *tool, Error *error)
{
    const Settings *settings = &tool->settings;
    const char *paths[] = {settings->output, settings->save_stats, settings->report};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        if (!paths[i])
            continue;
        if (is_input(tool, paths[i]))
            return fail(error, STATUS_INVALID, "%s: an output may not replace an input", paths[i]);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (paths[earlier] && paths_lead_to_same_file(paths[earlier], paths[i]))
                return fail(error, STATUS_INVALID, "%s: named as two outputs", paths[i]);
        TRY(output_probe(paths[i], error));
    }
    return STATUS_OK;
}

static Status open_inputs(Tool *tool, Error *error)
{
    const Settings *settings = &tool->settings;
    tool->progress = console_progress();
    tool->sources = (QuantSources){
        .workers = {settings->runtime.threads, &tool->progress, NULL},
        .provider = settings->runtime.provider,
        .saved = settings->stats,
        .save_path = settings->save_stats,
        .shard = settings->shard,
        .measures_latency = true,
        .lists_tensors = settings->report != NULL,
    };
    TRY(model_read(&tool->model, settings->model, error));
    TRY(sizes_apply(tool->model, &settings->sizes, error));
    if (settings_have_data(settings)) {
        TRY(runtime_open(&tool->sources.runtime, settings->runtime.library, error));
        TRY(data_open(&tool->sources.dataset, &tool->command, tool->model, &settings->data, error));
    }
    return check_outputs(tool, error);
}

static Status save_statistics(Tool *tool, Text *summary, Error *error)
{
    size_t samples;
    TRY(quantize_statistics(&samples, tool->model, &tool->settings.quant, &tool->sources, error));
    return summary_of_statistics(summary, samples, &tool->settings, error);
}

/* A model that cannot be compared this way, as one with a plugin cannot, still gets its report. */
static Status compare_layers(ReportLayers *layers, Tool *tool, Error *error)
{
    enum { MOST_COMPARED_SAMPLES = 8 };
    const QuantSources *sources = &tool->sources;
    Arena *arena = &tool->result.arena;
    RunSetup few = {sources->runtime, all_samples(sources->dataset), .workers = sources->workers};
    few.samples.count = MIN(few.samples.count, MOST_COMPARED_SAMPLES);
    Status status =
        layers_compare(&layers->comparison, arena, &few, tool->model, tool->result.model, error);
    if (status != STATUS_OK)
        *layers = (ReportLayers){.failure = arena_strdup(arena, error->message)};
    return status == STATUS_NO_MEMORY ? status : STATUS_OK;
}

static Status write_report(Tool *tool, Error *error)
{
    const Settings *settings = &tool->settings;
    ReportOptions options = {settings->report, settings->omits_images, tool->sources.dataset};
    ReportLayers layers = {0};
    tool->result.model->path = settings->output;
    if (tool->result.is_verified)
        TRY(compare_layers(&layers, tool, error));
    return html_quant_report(&options, tool->model, &tool->result, &layers, settings->output,
                             error);
}

static Status save_model(Tool *tool, Text *summary, Error *error)
{
    const Settings *settings = &tool->settings;
    QuantResult *result = &tool->result;
    TRY(quantize(result, tool->model, &settings->quant, &tool->sources, error));
    TRY(model_write(result->model, settings->output, error));
    for (size_t i = 0; i < result->warnings.count; i++)
        console_warn(&tool->command, "%s", result->warnings.items[i]);
    if (settings->report)
        TRY(write_report(tool, error));
    if (settings->format == FORMAT_JSON)
        return summary_json(summary, result, settings, error);
    summary_text(summary, result, settings);
    return STATUS_OK;
}

static Status run(Tool *tool, Error *error)
{
    TRY(open_inputs(tool, error));
    Text summary = {0};
    Status status = tool->settings.output ? save_model(tool, &summary, error)
                                          : save_statistics(tool, &summary, error);
    data_warn_skipped(&tool->command, tool->sources.dataset);
    if (status == STATUS_OK)
        status = console_print(&summary, error);
    text_free(&summary);
    return status;
}

int main(int argc, char **argv)
{
    Tool tool = {0};
    settings_parse(&tool.settings, &tool.command, argc, argv);
    Error error;
    Status status = run(&tool, &error);
    bool passes = verdict_accepts(&tool.result.verdict);
    if (status == STATUS_OK && !passes) {
        explain_failure(&error, &tool.result);
        console_complain(&tool.command, &error);
    }
    quant_result_free(&tool.result);
    dataset_free(tool.sources.dataset);
    runtime_free(tool.sources.runtime);
    model_free(tool.model);
    return command_finish(&tool.command, status, &error, passes ? EXIT_FINE : EXIT_FINDINGS);
}

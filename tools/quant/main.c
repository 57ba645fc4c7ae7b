/* onnx-quant: repairs a model, quantizes it, and measures the result. */
#include "base/same_file.h"
#include "compare/running/host.h"
#include "html/reports.h"
#include "io/io.h"
#include "tools/cli/console.h"
#include "tools/cli/outputs.h"
#include "tools/cli/preprocessing.h"
#include "tools/cli/verdict.h"
#include "tools/quant/summary.h"

typedef struct {
    Command command;
    Settings settings;
    Outputs outputs;
    Progress progress;
    Model *model, *decoder;
    QuantSources sources;
    QuantResult result;
} Tool;

static Status add_outputs(Outputs *outputs, const Settings *settings, Error *error)
{
    TRY(outputs_add(outputs, settings->output, FILE_MODEL, error));
    TRY(outputs_add(outputs, settings->save_stats, FILE_STATISTICS, error));
    TRY(outputs_add(outputs, settings->report, FILE_PAGE, error));
    for (size_t i = 0; i < settings->stats.count; i++)
        TRY(outputs_spare_file(outputs, settings->stats.items[i], error));
    return STATUS_OK;
}

static Status fix_sizes(Tool *tool, Error *error)
{
    if (model_fix_sizes(tool->model, &tool->settings.sizes, error) != STATUS_OK)
        return error_prefix(error, "%s", tool->settings.model);
    const char *caveat = metadata_caveat(tool->model);
    if (caveat)
        console_warn(&tool->command, "%s", caveat);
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
        .scoring = settings->scoring,
        .measures_latency = true,
        .lists_tensors = settings->report != NULL,
    };
    TRY(add_outputs(&tool->outputs, settings, error));
    TRY(model_read(&tool->model, settings->model, error));
    TRY(outputs_spare_model(&tool->outputs, tool->model, settings->output, error));
    if (sizes_are_given(&settings->sizes))
        TRY(fix_sizes(tool, error));
    TRY(decoder_read(&tool->decoder, &tool->sources.scoring, &tool->outputs, &tool->model, 1,
                     error));
    if (settings_have_data(settings)) {
        TRY(runtime_open(&tool->sources.runtime, settings->runtime.library, error));
        TRY(data_open_tried(&tool->sources.dataset, &tool->command, tool->model, &settings->data,
                            tool->sources.runtime, settings->runtime.threads, error));
    } else if (settings->quant.form && !form_has_integers(settings->quant.form)) {
        /* It can do without, unless the user has named one. */
        Status status = runtime_open(&tool->sources.runtime, settings->runtime.library, error);
        if (settings->runtime.library)
            TRY(status);
    }
    return outputs_spare_data(&tool->outputs, tool->sources.dataset, error);
}

static Status save_statistics(Tool *tool, Text *summary, Error *error)
{
    size_t samples;
    TRY(quantize_statistics(&samples, tool->model, &tool->settings.quant, &tool->sources, error));
    return summary_of_statistics(summary, samples, &tool->settings, tool->sources.dataset, error);
}

/* A model that cannot be compared this way, as one with a plugin cannot, still gets its report. */
static Status compare_layers(ReportLayers *layers, Tool *tool, Error *error)
{
    enum { MOST_COMPARED_SAMPLES = 8 };
    const QuantSources *sources = &tool->sources;
    Arena *arena = &tool->result.arena;
    RunSetup few = {sources->runtime, all_samples(sources->dataset), .workers = sources->workers};
    few.samples.count = MIN(few.samples.count, MOST_COMPARED_SAMPLES);
    host_allow_for(&few, arena, model_recorded_target(tool->result.model));
    Status status =
        layers_compare(&layers->comparison, arena, &few, tool->model, tool->result.model, error);
    if (status != STATUS_OK) {
        *layers = (ReportLayers){.has_failed = true};
        console_warn(&tool->command, "the report has no error by layer: %s", error->message);
    }
    return status == STATUS_NO_MEMORY ? status : STATUS_OK;
}

static Status write_report(Tool *tool, Error *error)
{
    const Settings *settings = &tool->settings;
    ReportOptions options = {settings->report, settings->shows_images, tool->sources.dataset};
    ReportLayers layers = {0};
    tool->result.model->path = settings->output;
    TRY(model_restore_floats(tool->result.model, error));
    if (tool->result.is_verified)
        TRY(compare_layers(&layers, tool, error));
    return html_quant_report(&options, tool->model, &tool->result, &layers, settings->output,
                             error);
}

static Status save_model(Tool *tool, Text *summary, Error *error)
{
    Settings *settings = &tool->settings;
    QuantResult *result = &tool->result;
    TRY(quantize(result, tool->model, &settings->quant, &tool->sources, error));
    summary_add_letdowns(result);
    TRY(arena_status(&result->arena, error));
    bool is_withheld = !verdict_accepts(&result->verdict) &&
                       paths_lead_to_same_file(settings->output, settings->model);
    if (!is_withheld)
        TRY(outputs_write_model(&tool->outputs, result->model, settings->output, error));
    for (size_t i = 0; i < result->warnings.count; i++)
        console_warn(&tool->command, "%s", result->warnings.items[i]);
    if (settings->report)
        TRY(write_report(tool, error));
    if (is_withheld)
        settings->output = NULL;
    if (settings->format == FORMAT_JSON)
        return summary_json(summary, result, settings, tool->sources.dataset, error);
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

static const char *advice_for(const QuantOptions *options)
{
    if (options->integer_only)
        return "no layer may return to float; onnx-diff --layers shows where the error begins, "
               "and --activations uint16 may keep more";
    if (!form_has_integers(options->form))
        return "onnx-diff --layers shows where the error begins; give that node to --keep-float";
    return "no choice of float layers that was tried is enough; onnx-diff --layers shows where the "
           "error begins, and --activations uint16 or --dynamic-activations may keep more";
}

int main(int argc, char **argv)
{
    Tool tool = {.outputs.command = &tool.command};
    settings_parse(&tool.settings, &tool.command, argc, argv);
    Error error;
    Status status = run(&tool, &error);
    bool passes = verdict_accepts(&tool.result.verdict);
    if (status == STATUS_OK && !passes) {
        Verdict verdict = tool.result.verdict;
        if (!verdict.advice)
            verdict.advice = advice_for(&tool.settings.quant);
        console_explain(&tool.command, &verdict, true);
        if (!tool.settings.output)
            console_warn(&tool.command,
                         "%s was kept: a result that fails never replaces its source",
                         tool.settings.model);
    }
    quant_result_free(&tool.result);
    dataset_free(tool.sources.dataset);
    runtime_free(tool.sources.runtime);
    model_free(tool.decoder);
    model_free(tool.model);
    return command_finish(&tool.command, status, &error, passes ? EXIT_FINE : EXIT_FINDINGS);
}

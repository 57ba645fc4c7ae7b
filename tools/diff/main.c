#include "compare/running/feeding.h"
#include "html/reports.h"
#include "io/io.h"
#include "passes/device/integer_ports.h"
#include "passes/quiet.h"
#include "tools/cli/console.h"
#include "tools/cli/data_options.h"
#include "tools/cli/outputs.h"
#include "tools/cli/preprocessing.h"
#include "tools/cli/runtime_options.h"
#include "tools/cli/verdict.h"
#include "tools/diff/print.h"

enum { MODELS = 2 };

typedef struct {
    Format format;
    bool layers;
    double min_fidelity;
    Scoring scoring;
    ReportOptions report;
    DataOptions data;
    RuntimeOptions runtime;
} Settings;

static const Option options[] = {
    {"layers", 0, NULL, option_flag, offsetof(Settings, layers),
     "list the error tensor by tensor, and name where it jumps or builds up"},
    {"min-fidelity", 0, "F", option_fidelity, offsetof(Settings, min_fidelity),
     "exit with 1 unless the samples show a fidelity of F, from 0 to 1"},
    FORMAT_OPTION(Settings),
    {"report", 0, "FILE", option_output, offsetof(Settings, report.path),
     "also write an HTML page with the errors and the worst samples"},
    {"images", 0, NULL, option_flag, offsetof(Settings, report.shows_images),
     "put some of your pictures, and their names, in that page"},
    {"no-images", 0, NULL, option_negation, offsetof(Settings, report.shows_images),
     "leave them out (default)"},
    {0},
};

typedef struct {
    Command *command;
    Settings *settings;
    Model *models[MODELS], *decoder;
    Dataset *dataset, *other_form;
    Runtime *runtime;
    Diff diff;
} Run;

/* Only in memory, it is made loadable, and its integer ports read as the floats they stand for. */
static Status read_model(Model **model, const char *path, Error *error)
{
    TRY(model_read(model, path, error));
    TRY(model_require_data(*model, error));
    Status status = model_make_loadable(*model, error);
    if (status == STATUS_OK)
        status = model_restore_floats(*model, error);
    return status == STATUS_OK ? status : error_prefix(error, "%s", path);
}

static Status open_data(Run *run, Error *error)
{
    Model *a = run->models[0], *b = run->models[1];
    DataOptions data = run->settings->data;
    feeding_share_preprocessing(a, b);
    TRY(runtime_open(&run->runtime, run->settings->runtime.library, error));
    TRY(data_open_tried(&run->dataset, run->command, a, &data, run->runtime,
                        run->settings->runtime.threads, error));
    Model *stand_in;
    Status status = feeding_other_form(&stand_in, &data, run->dataset, b, error);
    if (status == STATUS_OK && stand_in &&
        data_open(&run->other_form, run->command, stand_in, &data, error) != STATUS_OK)
        status = error_prefix(error, "%s", b->path);
    model_free(stand_in);
    return status;
}

static Status open_inputs(Run *run, Error *error)
{
    Outputs outputs = {.command = run->command};
    TRY(outputs_add(&outputs, run->settings->report.path, FILE_PAGE, error));
    for (size_t i = 0; i < MODELS; i++) {
        TRY(read_model(&run->models[i], run->command->operands.items[i], error));
        TRY(outputs_spare_model(&outputs, run->models[i], NULL, error));
    }
    TRY(decoder_read(&run->decoder, &run->settings->scoring, &outputs, run->models, MODELS, error));
    TRY(open_data(run, error));
    return outputs_spare_data(&outputs, run->dataset, error);
}

static Status print(const Run *run, Error *error)
{
    const Settings *settings = run->settings;
    Diff shown = run->diff;
    shown.has_layers = settings->layers;
    Text text = {0};
    if (settings->format == FORMAT_TEXT) {
        text_append_diff(&text, &shown);
    } else if (text_append_diff_json(&text, &shown, run->dataset, error) != STATUS_OK) {
        text_free(&text);
        return error->status;
    }
    return console_print(&text, error);
}

static void warn_of_labels(const Command *command, const LabelScores *labels)
{
    if (labels->obstacle)
        console_warn(command, "no mAP, since the labels cannot be used: %s", labels->obstacle);
    for (size_t i = 0; i < labels->notes.count; i++)
        console_warn(command, "%s", labels->notes.items[i]);
}

static Status compare(Run *run, Error *error)
{
    Settings *settings = run->settings;
    TRY(open_inputs(run, error));
    Progress progress = console_progress();
    RunSetup setup = {.runtime = run->runtime,
                      .samples = all_samples(run->dataset),
                      .workers = {settings->runtime.threads, &progress, "comparing"},
                      .provider = settings->runtime.provider,
                      .other_form = run->other_form,
                      .scoring = settings->scoring};
    DiffOptions asked = {settings->min_fidelity, settings->layers || settings->report.path};
    TRY(models_diff(&run->diff, &run->command->arena, &setup, run->models[0], run->models[1],
                    &asked, error));
    warn_of_labels(run->command, &run->diff.fidelity.labels);
    for (size_t i = 0; i < run->diff.fidelity.scores.count; i++)
        if (run->diff.fidelity.scores.items[i].total.doubt)
            console_warn(run->command, "%s", run->diff.fidelity.scores.items[i].total.doubt);
    ReportOptions report = settings->report;
    report.dataset = run->dataset;
    if (report.path)
        TRY(html_diff_report(&report, run->models[1], &run->diff, settings->min_fidelity > 0,
                             error));
    return print(run, error);
}

int main(int argc, char **argv)
{
    Settings settings = {.min_fidelity = DEFAULT_FIDELITY};
    Command command = {
        .name = "onnx-diff",
        .usage = "[OPTION]... A.onnx B.onnx --data PATH",
        .summary = "Run two models on the same samples, and say how far B is from A: its fidelity, "
                   "the error of each output, their mAP on YOLO labels, and their size and speed.",
        .examples = "onnx-diff yolo11n.onnx yolo11n.int8.onnx --data images/\n"
                    "onnx-diff yolo11n.onnx broken.onnx --data images/ --limit 8 --layers\n"
                    "onnx-diff a.onnx b.onnx --data data.yaml --min-fidelity 0.9 --format json",
        .groups = (const OptionGroup[]){{"Options", options, &settings},
                                        {"Scoring", scoring_options, &settings.scoring},
                                        {"Data", data_options, &settings.data},
                                        {"Images", image_options, &settings.data},
                                        {"Runtime", runtime_options, &settings.runtime},
                                        {0}},
    };
    command_parse(&command, argc, argv);
    command_expect_operands(&command, MODELS, MODELS,
                            "two models: the original, and the one to judge");
    if (settings.report.shows_images && !settings.report.path)
        command_refuse(&command, "--images goes only with --report");

    Run run = {.command = &command, .settings = &settings};
    Error error = {0};
    Status status = compare(&run, &error);
    data_warn_skipped(&command, run.dataset);
    bool gates = settings.min_fidelity > 0 || settings.scoring.limits_map_drop;
    if (status == STATUS_OK)
        console_explain(&command, &run.diff.verdict, gates);
    dataset_free(run.dataset);
    dataset_free(run.other_form);
    runtime_free(run.runtime);
    model_free(run.decoder);
    for (size_t i = 0; i < MODELS; i++)
        model_free(run.models[i]);
    bool is_refused = gates && !verdict_accepts(&run.diff.verdict);
    return command_finish(&command, status, &error, is_refused ? EXIT_FINDINGS : EXIT_FINE);
}

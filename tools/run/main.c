/* onnx-run: runs a model on samples, and finds the node where a fault begins. */
#include "io/io.h"
#include "tools/cli/console.h"
#include "tools/cli/data_options.h"
#include "tools/cli/outputs.h"
#include "tools/cli/sandbox_options.h"
#include "tools/run/report.h"

typedef struct {
    Format format;
    StringList tensors;
    const char *folder;
    bool profiles;
    double seconds;
    DataOptions data;
    RuntimeOptions runtime;
} Settings;

static const Option options[] = {
    {"tensor", 0, "NAME", option_repeated, offsetof(Settings, tensors),
     "show and save this tensor, or all that fit a pattern such as '/model.22/*'"},
    {"output", 'o', "DIR", option_string, offsetof(Settings, folder),
     "save those tensors, or else the outputs, as one .npz file for each sample"},
    {"profile", 0, NULL, option_flag, offsetof(Settings, profiles),
     "give the time by operator and node, after the runtime's fusions"},
    {"timeout", 0, "SECONDS", option_seconds, offsetof(Settings, seconds),
     "when loading or one run counts as a hang (default: 60)"},
    FORMAT_OPTION(Settings),
    {0},
};

typedef struct {
    Command *command;
    const Settings *settings;
    Model *model;
    Dataset *dataset;
    Sandbox sandbox;
    Progress progress;
    Diagnosis diagnosis;
    Extraction extraction;
    Profile profile;
} Run;

static Status check_outputs(Run *run, Error *error)
{
    Outputs outputs = {.command = run->command};
    TRY(outputs_make_folder(run->settings->folder, run->model, error));
    for (size_t i = 0; i < dataset_count(run->dataset); i++)
        TRY(outputs_add(&outputs, extraction_path(&run->command->arena, &run->extraction, i),
                        FILE_ARRAYS, error));
    TRY(outputs_spare_model(&outputs, run->model, NULL, error));
    return outputs_spare_data(&outputs, run->dataset, error);
}

static Status open_inputs(Run *run, Error *error)
{
    const Settings *settings = run->settings;
    TRY(model_read(&run->model, run->command->operands.items[0], error));
    TRY(model_require_data(run->model, error));
    TRY(data_open(&run->dataset, run->command, run->model, &settings->data, error));
    run->extraction =
        (Extraction){&run->sandbox, run->dataset, settings->tensors, .folder = settings->folder};
    TRY(extraction_check_patterns(&run->extraction, run->model, error));
    TRY(sandbox_open(&run->sandbox, &settings->runtime, settings->seconds, error));
    run->progress = console_progress();
    run->sandbox.progress = &run->progress;
    return settings->folder ? check_outputs(run, error) : STATUS_OK;
}

static Status profile(Run *run, Error *error)
{
    Arena *arena = &run->command->arena;
    Sample sample;
    TRY(dataset_load_sound(&sample, arena, run->dataset, 0, error));
    return model_profile(&run->profile, arena, &run->sandbox, run->model, &sample.inputs, error);
}

static Status print(Run *run, Error *error)
{
    const Settings *settings = run->settings;
    Arena *arena = &run->command->arena;
    RunReport report = {
        run->model,      run->dataset,     runtime_version(run->sandbox.runtime),
        &run->diagnosis, &run->extraction, .profile = run->profile.runs > 0 ? &run->profile : NULL};
    report.commands =
        next_commands(arena, &report, &settings->data, &settings->runtime, settings->seconds);
    Text text = {0};
    Status status = STATUS_OK;
    if (settings->format == FORMAT_TEXT)
        text_append_run(&text, arena, &report);
    else
        status = text_append_run_json(&text, arena, &report, error);
    text.failed |= arena->failed;
    if (status == STATUS_OK)
        status = console_print(&text, error);
    text_free(&text);
    return status;
}

static Status run_model(Run *run, Error *error)
{
    const Settings *settings = run->settings;
    TRY(open_inputs(run, error));
    bool saves_outputs = settings->folder && settings->tensors.count == 0;
    TRY(model_diagnose(&run->diagnosis, &run->sandbox, run->model, run->dataset,
                       saves_outputs ? extraction_save_outputs : NULL, &run->extraction, error));
    TRY(extraction_finish(&run->extraction, &run->command->arena, &run->diagnosis, error));
    if (settings->profiles && run->diagnosis.inspection.samples > 0)
        TRY(profile(run, error));
    return print(run, error);
}

int main(int argc, char **argv)
{
    Settings settings = {0};
    Command command = {
        .name = "onnx-run",
        .usage = "MODEL --data PATH [OPTION]...",
        .summary =
            "Run a model on samples and show its outputs. If it fails, crashes, hangs, gives "
            "NaN or is changed by the runtime's optimizer, find the node where that begins.",
        .examples = "onnx-run yolo11n.onnx --data images/\n"
                    "onnx-run yolo11n.onnx --data cat.jpg --tensor '/model.23/*' -o tensors/\n"
                    "onnx-run yolo11n.int8.onnx --data images/ --limit 1 --profile",
        .groups = (const OptionGroup[]){{"Options", options, &settings},
                                        {"Data", data_options, &settings.data},
                                        {"Images", image_options, &settings.data},
                                        {"Runtime", runtime_options, &settings.runtime},
                                        {0}},
    };
    command_parse(&command, argc, argv);
    command_expect_operands(&command, 1, 1, "a model");

    Run run = {.command = &command, .settings = &settings};
    Error error = {0};
    Status status = run_model(&run, &error);
    bool has_fault = run.diagnosis.inspection.symptom.kind != FAULT_NONE;
    data_warn_skipped(&command, run.dataset);
    diagnosis_free(&run.diagnosis);
    dataset_free(run.dataset);
    runtime_free(run.sandbox.runtime);
    model_free(run.model);
    return command_finish(&command, status, &error, has_fault ? EXIT_FINDINGS : EXIT_FINE);
}

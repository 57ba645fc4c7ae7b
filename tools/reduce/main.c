/* onnx-reduce: shrinks a failing model into a reproducer for a bug report. */
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "data/array/npz_writer.h"
#include "io/io.h"
#include "tools/cli/console.h"
#include "tools/cli/data_options.h"
#include "tools/cli/outputs.h"
#include "tools/cli/sandbox_options.h"
#include "tools/reduce/summary.h"

enum { USUAL_COMMAND_SECONDS = 600 };

typedef struct {
    Format format;
    const char *folder, *expected;
    double seconds;
    DataOptions data;
    RuntimeOptions runtime;
} Settings;

static const Option options[] = {
    {"output", 'o', "DIR", option_string, offsetof(Settings, folder),
     "write " MODEL_FILE ", " INPUTS_FILE " and " NOTE_FILE " there"},
    {"expect", 0, "TEXT", option_string, offsetof(Settings, expected),
     "the fault is that the command prints this, however it ends"},
    {"timeout", 0, "SECONDS", option_seconds, offsetof(Settings, seconds),
     "when a trial counts as a hang (default: 60, or 600 for a command)"},
    FORMAT_OPTION(Settings),
    {0},
};

typedef struct {
    Command *command;
    const Settings *settings;
    UserCommand test;
    Model *model;
    Dataset *dataset;
    Sandbox sandbox;
    Progress progress;
    Outputs outputs;
    ReproducerPaths paths;
    Reduction reduction;
} Run;

/* The user names only the folder, and "model.onnx" may well be a model of theirs. */
static Status require_earlier_result(const ReproducerPaths *paths, const char *path, Error *error)
{
    struct stat note;
    if (!path_exists(path) || (stat(paths->note, &note) == 0 && note.st_size > 0))
        return STATUS_OK;
    error_set(error, STATUS_INVALID, "%s: exists, and is not from an earlier run", path);
    return error_hint(error, "name another folder, or remove that file first");
}

static Status check_outputs(Run *run, Error *error)
{
    Arena *arena = &run->command->arena;
    const char *folder = run->settings->folder;
    ReproducerPaths *paths = &run->paths;
    Outputs *outputs = &run->outputs;
    *paths = (ReproducerPaths){folder, path_join(arena, folder, MODEL_FILE),
                               path_join(arena, folder, INPUTS_FILE),
                               path_join(arena, folder, NOTE_FILE)};
    *outputs = (Outputs){.command = run->command};
    TRY(arena_status(arena, error));
    TRY(outputs_make_folder(folder, run->model, error));
    TRY(outputs_add(outputs, paths->model, FILE_MODEL, error));
    TRY(outputs_add(outputs, paths->inputs, FILE_ARRAYS, error));
    TRY(outputs_add(outputs, paths->note, FILE_NOTE, error));
    TRY(outputs_spare_model(outputs, run->model, NULL, error));
    TRY(outputs_spare_data(outputs, run->dataset, error));
    TRY(require_earlier_result(paths, paths->model, error));
    return require_earlier_result(paths, paths->inputs, error);
}

static Status open_inputs(Run *run, Error *error)
{
    const Settings *settings = run->settings;
    TRY(model_read(&run->model, run->command->operands.items[0], error));
    TRY(model_require_data(run->model, error));
    DataOptions data = settings->data;
    data.random |= data.sources.count == 0;
    Status runtime = sandbox_open(&run->sandbox, &settings->runtime, settings->seconds, error);
    run->progress = console_progress();
    run->sandbox.progress = &run->progress;
    /* A command that only reads the model needs neither the runtime nor a sample. */
    if (run->test.words.count > 0 && data.sources.count == 0 &&
        !user_command_has_mark(&run->test, INPUTS_MARK)) {
        runtime = STATUS_OK;
        if (dataset_open(&run->dataset, run->model, &data, error) == STATUS_NO_MEMORY)
            return STATUS_NO_MEMORY;
    } else if (runtime == STATUS_OK) {
        TRY(data_open(&run->dataset, run->command, run->model, &data, error));
    }
    TRY(runtime);
    return check_outputs(run, error);
}

/* The two small files are safely on disk before the model replaces the last one. */
static Status write_files(Output *files[2], Run *run, const Text *note, Error *error)
{
    const Reproducer *best = &run->reduction.best;
    TRY(text_status(note, error));
    TRY(arena_status(&run->command->arena, error));
    TRY(output_open(&files[0], run->paths.note, error));
    TRY(output_open(&files[1], run->paths.inputs, error));
    output_write(files[0], text_string(note), note->length);
    TRY(npz_write(files[1], &best->inputs, error));
    TRY(output_sync(files[0], error));
    TRY(output_sync(files[1], error));
    TRY(outputs_write_model(&run->outputs, best->model, run->paths.model, error));
    return output_commit(files, 2, error);
}

static Status save(void *user, Error *error)
{
    Run *run = user;
    Output *files[2] = {0};
    Text note = {0};
    text_append_note(&note, &run->command->arena, &run->reduction);
    Status status = write_files(files, run, &note, error);
    output_free(files[0]);
    output_free(files[1]);
    text_free(&note);
    return status;
}

static Status print(Run *run, Error *error)
{
    Arena *arena = &run->command->arena;
    Text text = {0};
    Status status = STATUS_OK;
    if (run->settings->format == FORMAT_TEXT)
        text_append_reduction(&text, arena, &run->reduction, &run->paths);
    else
        status = text_append_reduction_json(&text, arena, &run->reduction, &run->paths, error);
    text.failed |= arena->failed;
    if (status == STATUS_OK)
        status = console_print(&text, error);
    text_free(&text);
    return status;
}

static Status reduce(Run *run, Error *error)
{
    bool is_new_folder = !path_exists(run->settings->folder);
    TRY(open_inputs(run, error));
    ReduceOptions reduce = {run->model,    run->dataset,
                            &run->sandbox, run->test.words.count > 0 ? &run->test : NULL,
                            save,          run};
    sigset_t former = interrupts_hold();
    Status status = model_reduce(&run->reduction, &reduce, error);
    if (status == STATUS_OK)
        status = print(run, error);
    else if (run->reduction.is_saved)
        print(run, &(Error){0});
    else if (is_new_folder)
        rmdir(run->settings->folder);
    interrupts_release(&former);
    return status;
}

static UserCommand take_command(Command *command, const Settings *settings)
{
    command_expect_operands(command, 1, SIZE_MAX, "a model");
    UserCommand test = {{command->operands.items + 1, command->operands.count - 1, 0},
                        settings->expected,
                        settings->seconds > 0 ? settings->seconds : USUAL_COMMAND_SECONDS};
    /* It is run, so a second model from a careless pattern must not pass for it. */
    if (test.words.count > 0 && !user_command_has_mark(&test, MODEL_MARK))
        command_refuse(command,
                       "unexpected argument '%s': a command follows '--', and has " MODEL_MARK
                       " for the model's path",
                       test.words.items[0]);
    if (settings->expected && (test.words.count == 0 || !settings->expected[0]))
        command_refuse(command, "--expect needs some text, and a command after '--'");
    if (!settings->folder)
        command_refuse(command, "give a folder for the result with -o");
    return test;
}

int main(int argc, char **argv)
{
    Settings settings = {0};
    Command command = {
        .name = "onnx-reduce",
        .usage = "MODEL [--data PATH] -o DIR [OPTION]... [-- COMMAND [ARG|{}]...]",
        .summary = "Shrink a model while its fault remains, into a reproducer for a public bug "
                   "report. The fault is the one that onnx-run finds, or that COMMAND fails on {}.",
        .examples = "onnx-reduce yolo11n.onnx --data images/ -o reproducer\n"
                    "onnx-reduce yolo11n.onnx -o reproducer -- python convert.py {}",
        .groups = (const OptionGroup[]){{"Options", options, &settings},
                                        {"Data", data_options, &settings.data},
                                        {"Images", image_options, &settings.data},
                                        {"Runtime", runtime_options, &settings.runtime},
                                        {0}},
    };
    command_parse(&command, argc, argv);

    Run run = {
        .command = &command, .settings = &settings, .test = take_command(&command, &settings)};
    Error error = {0};
    Status status = reduce(&run, &error);
    data_warn_skipped(&command, run.dataset);
    reduction_free(&run.reduction);
    dataset_free(run.dataset);
    runtime_free(run.sandbox.runtime);
    model_free(run.model);
    return command_finish(&command, status, &error, EXIT_FINE);
}

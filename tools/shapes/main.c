#include <stddef.h>

#include "infer/declare.h"
#include "io/io.h"
#include "passes/metadata.h"
#include "passes/preconditions.h"
#include "tools/cli/console.h"
#include "tools/cli/data_options.h"
#include "tools/cli/outputs.h"
#include "tools/cli/runtime_options.h"
#include "tools/cli/sizes.h"
#include "tools/shapes/print.h"

typedef struct {
    const char *output;
    Format format;
    bool nodes, check;
    NodeFilter filter;
    SizeOptions sizes;
    DataOptions data;
    RuntimeOptions runtime;
} Settings;

static const Option options[] = {
    {"output", 'o', "FILE", option_output, offsetof(Settings, output),
     "write the model with the inferred types declared"},
    FORMAT_OPTION(Settings),
    {"nodes", 0, NULL, option_flag, offsetof(Settings, nodes),
     "list each node's outputs with their types and shapes"},
    {"name", 0, "PATTERN", option_repeated, offsetof(Settings, filter.names),
     "list only nodes whose name or output holds this text, or matches this shell pattern"},
    {"op", 0, "OPERATORS", option_names, offsetof(Settings, filter.operators),
     "list only nodes of these operators, as in Conv,Concat"},
    {"check", 0, NULL, option_flag, offsetof(Settings, check),
     "run the model, on --data or on seeded noise, and compare every shape with the real one"},
    {0},
};

/* Small, so that every tensor can be kept, and different, so that axes cannot be mistaken. */
static const SizeWishes check_sizes = {.batch = 2, .side = 96, .length = 16, .spread = 32};

typedef struct {
    Command *command;
    Settings *settings;
    Outputs outputs;
    Model *model, *probe, *sized;
    Facts *facts;
    Runtime *runtime;
    Dataset *dataset;
    Session *session;
    CheckedRun check;
    ExitCode code;
} Run;

static Status open_probe(Run *run, Error *error)
{
    Settings *settings = run->settings;
    bool has_data = settings->data.sources.count > 0;
    Bindings sizes = facts_example_sizes(&run->command->arena, run->facts, check_sizes);
    TRY(model_require_data(run->model, error));
    TRY(runtime_open(&run->runtime, settings->runtime.library, error));
    TRY(shape_probe_new(&run->probe, run->model, error));
    if (has_data) {
        TRY(data_open(&run->dataset, run->command, run->model, &settings->data, error));
    } else {
        settings->data.random = true;
        TRY(model_clone_at_sizes(&run->sized, run->model, run->facts, &sizes, error));
        TRY(dataset_open(&run->dataset, run->sized, &settings->data, error));
    }
    TRY(outputs_spare_data(&run->outputs, run->dataset, error));
    SessionOptions session = {.optimization = OPTIMIZE_NONE,
                              .threads = settings->runtime.threads,
                              .provider = settings->runtime.provider};
    return session_open(&run->session, run->runtime, run->probe, &session, error);
}

static Status check_sample(Run *run, size_t index, Error *error)
{
    Arena arena = {0};
    Sample sample;
    Status status = dataset_load(&sample, &arena, run->dataset, index, error);
    if (status == STATUS_OK && !sample.is_skipped)
        status = shape_check_run(&run->check.result, &run->command->arena, run->session, run->model,
                                 run->facts, &sample.inputs, error);
    arena_free(&arena);
    if (status != STATUS_OK && dataset_is_random(run->dataset))
        error_hint(error,
                   "if noise does not suit this model, give --data, or other sizes with --input");
    return status;
}

static Status check_shapes(Run *run, Error *error)
{
    if (run->settings->data.limit == 0)
        run->settings->data.limit = 1;
    TRY(open_probe(run, error));
    for (size_t i = 0; i < dataset_count(run->dataset) && run->check.result.mismatches.count == 0;
         i++)
        TRY(check_sample(run, i, error));
    data_warn_skipped(run->command, run->dataset);
    if (run->check.result.runs == 0)
        return fail(error, STATUS_INVALID, "no sample could be read, so nothing was checked");
    run->check.runtime_version = runtime_version(run->runtime);
    return STATUS_OK;
}

static Status print_survey(Run *run, const Survey *survey, Error *error)
{
    const Settings *settings = run->settings;
    Arena *arena = &run->command->arena;
    bool is_filtered = settings->filter.names.count > 0 || settings->filter.operators.count > 0;
    if (is_filtered && survey->rows.count == 0)
        console_warn(run->command, "no node matches --name and --op");
    const CheckedRun *check = run->check.result.runs > 0 ? &run->check : NULL;
    Text text = {0};
    if (settings->format == FORMAT_JSON) {
        text.failed |= text_append_survey_json(&text, arena, survey, check, error) != STATUS_OK;
    } else {
        if (settings->nodes || is_filtered) {
            text_append_rows(&text, arena, survey);
            text_append(&text, "\n");
        }
        text_append_summary(&text, arena, survey);
        text_append_problems(&text, arena, survey);
        if (check)
            text_append_check(&text, arena, survey, check);
    }
    text.failed |= arena->failed;
    return console_print(&text, error);
}

static Status survey_file(Run *run, const char *path, Error *error)
{
    const Settings *settings = run->settings;
    TRY(outputs_add(&run->outputs, settings->output, FILE_MODEL, error));
    TRY(model_read(&run->model, path, error));
    TRY(outputs_spare_model(&run->outputs, run->model, settings->output, error));
    const char *advice = sizes_advice(run->model, &settings->sizes);
    if (sizes_refuse_coincidences(run->model, &settings->sizes, error) != STATUS_OK ||
        sizes_apply(run->model, &settings->sizes, error) != STATUS_OK)
        return error_prefix(error, "%s", path);
    TRY(facts_infer(&run->facts, run->model, error));
    Survey survey = survey_model(&run->command->arena, run->model, run->facts, &settings->filter);
    bool has_conflict = facts_fatal_conflict(run->facts) != NULL;
    if (settings->check && !has_conflict)
        TRY(check_shapes(run, error));
    TRY(print_survey(run, &survey, error));
    if (has_conflict && advice)
        console_warn(run->command, "%s", advice);
    if (has_conflict || run->check.result.mismatches.count > 0)
        run->code = EXIT_FINDINGS;
    if (!settings->output)
        return STATUS_OK;
    if (run->code != EXIT_FINE) {
        console_warn(run->command, "%s was not written", settings->output);
        return STATUS_OK;
    }
    const char *caveat = sizes_are_given(&settings->sizes) ? metadata_caveat(run->model) : NULL;
    if (caveat)
        console_warn(run->command, "%s", caveat);
    TRY(model_declare_types(run->model, run->facts, error));
    return outputs_write_model(&run->outputs, run->model, settings->output, error);
}

int main(int argc, char **argv)
{
    Settings settings = {0};
    Command command = {
        .name = "onnx-shapes",
        .usage = "[OPTION]... MODEL",
        .summary =
            "Work out the type and shape of every tensor in an ONNX model, as formulas where "
            "its inputs are dynamic, and say what their sizes must satisfy.",
        .examples = "onnx-shapes yolo11n.onnx\n"
                    "onnx-shapes --op Conv,Concat yolo11n.onnx\n"
                    "onnx-shapes dynamic.onnx --input images=1,3,640,640 -o static.onnx\n"
                    "onnx-shapes dynamic.onnx --dim batch=1 --check",
        .groups = (const OptionGroup[]){{"Options", options, &settings},
                                        {"Sizes", size_options, &settings.sizes},
                                        {"Data for --check", data_options, &settings.data},
                                        {"Images", image_options, &settings.data},
                                        {"Runtime", runtime_options, &settings.runtime},
                                        {0}},
    };
    command_parse(&command, argc, argv);
    command_expect_operands(&command, 1, 1, "a model");
    if (!settings.check && (settings.data.sources.count > 0 || settings.data.random))
        command_refuse(&command, "data is used only with --check");

    Error error = {0};
    Run run = {.command = &command, .settings = &settings, .outputs.command = &command};
    Status status = survey_file(&run, command.operands.items[0], &error);
    session_free(run.session);
    dataset_free(run.dataset);
    runtime_free(run.runtime);
    facts_free(run.facts);
    model_free(run.probe);
    model_free(run.sized);
    model_free(run.model);
    return command_finish(&command, status, &error, run.code);
}

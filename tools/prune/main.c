/* onnx-prune: repairs and simplifies a model. */
#include "io/io.h"
#include "tools/cli/console.h"
#include "tools/prune/summary.h"
#include "tools/prune/verify.h"

static Status option_batch(const OptionUse *use, Error *error)
{
    size_t count = 0;
    bool is_dynamic = same_string(use->argument, "dynamic");
    OptionUse number = {use->option, use->argument, &count, use->arena};
    if (!is_dynamic && (option_positive(&number, error) != STATUS_OK || count > LARGEST_BATCH))
        return fail(error, STATUS_INVALID, "'%s' is neither 'dynamic' nor a number from 1 to %d",
                    use->argument, LARGEST_BATCH);
    *(int64_t *)use->field = is_dynamic ? DYNAMIC_BATCH : (int64_t)count;
    return STATUS_OK;
}

static const Option output_options[] = {
    {"output", 'o', "FILE", option_output, offsetof(Settings, output), "where to write the model"},
    FORMAT_OPTION(Settings),
    {"dry-run", 0, NULL, option_flag, offsetof(Settings, dry_run),
     "list every change, and write nothing"},
    {"verbose", 'v', NULL, option_flag, offsetof(Settings, verbose),
     "list every change, not one for each pass"},
    {"verify", 0, NULL, option_flag, offsetof(Settings, verify),
     "compare the outputs before and after, on --data or on noise"},
    {"no-verify", 0, NULL, option_flag, offsetof(Settings, skips_verifying),
     "skip the comparison that the options for devices imply"},
    {0},
};

static const Option change_options[] = {
    {"opset", 0, "N", option_positive, offsetof(Settings, opset),
     "convert up to this opset, or down as far as 11"},
    {"from", 0, "NAMES", option_repeated, offsetof(Settings, pipeline.from),
     "begin the model at these tensors or nodes: names, patterns or operators"},
    {"to", 0, "NAMES", option_repeated, offsetof(Settings, pipeline.to),
     "end the model at these, likewise"},
    {"only", 0, "PASS,...", option_names, offsetof(Settings, pipeline.prune.only),
     "run only these passes"},
    {"skip", 0, "PASS,...", option_names, offsetof(Settings, pipeline.prune.skip),
     "skip these passes"},
    {"list-passes", 0, NULL, option_flag, offsetof(Settings, list_passes),
     "name and describe the passes"},
    {0},
};

static const Option device_options[] = {
    {"split-decoder", 0, "FILE", option_output, offsetof(Settings, decoder),
     "write the learned body to -o, and the decode that follows it to FILE"},
    {"pixel-input", 0, NULL, option_flag, offsetof(Settings, takes_pixels),
     "take uint8 NHWC pixels, and normalize them inside the model"},
    {"batch", 0, "N", option_batch, offsetof(Settings, pipeline.batch),
     "take N samples at once, or with 'dynamic' any number"},
    {0},
};

static const Option handover_options[] = {
    {"shield", 0, NULL, option_flag, offsetof(Settings, pipeline.prune.shield),
     "hide what must stay float from ONNX Runtime's quantizer"},
    {"exclusions", 0, "FILE", option_output, offsetof(Settings, exclusions),
     "write the names for nodes_to_exclude as JSON"},
    {"rescue", 0, NULL, option_flag, offsetof(Settings, pipeline.prune.rescue),
     "return to float what should never have been quantized"},
    {0},
};

typedef struct {
    Command *command;
    const Settings *settings;
    Outputs outputs;
    Model *model;
    PipelineResult result;
    Summary summary;
} Work;

static bool changes_interface(const Settings *settings)
{
    return settings->decoder || settings->takes_pixels || settings->pipeline.batch;
}

static void check_usage(Command *command, const Settings *settings)
{
    command_expect_operands(command, 1, 1, "a model");
    if (!settings->output && !settings->dry_run)
        command_refuse(command,
                       "give -o FILE to write the model, or --dry-run to list the changes");
    if (settings->verify && settings->pipeline.prune.rescue)
        command_refuse(command, "--rescue changes the outputs, so --verify cannot pass; "
                                "measure the result with onnx-diff");
    if (settings->verify && settings->skips_verifying)
        command_refuse(command, "give --verify or --no-verify, not both");
    bool may_verify =
        settings->verify || ((changes_interface(settings) || settings->opset) &&
                             !settings->skips_verifying && !settings->pipeline.prune.rescue);
    if (!may_verify && (settings->data.sources.count > 0 || settings->data.random))
        command_refuse(command, "samples are only used by --verify");
    if (settings->opset > INT32_MAX)
        command_refuse(command, "there is no opset %zu", settings->opset);
}

static Status open_files(Work *work, const char *path, Error *error)
{
    const Settings *settings = work->settings;
    if (!settings->dry_run) {
        TRY(outputs_add(&work->outputs, settings->output, FILE_MODEL, error));
        TRY(outputs_add(&work->outputs, settings->decoder, FILE_MODEL, error));
        TRY(outputs_add(&work->outputs, settings->exclusions, FILE_JSON, error));
    }
    TRY(model_read(&work->model, path, error));
    TRY(model_require_data(work->model, error));
    return outputs_spare_model(&work->outputs, work->model, settings->output, error);
}

static bool verifies(const Settings *settings, const Model *model)
{
    bool lowers_opset = settings->opset && (int64_t)settings->opset < model_opset(model, "");
    bool is_implied = changes_interface(settings) || lowers_opset || settings->data.random ||
                      settings->data.sources.count > 0;
    return settings->verify ||
           (is_implied && !settings->skips_verifying && !settings->pipeline.prune.rescue);
}

static Status rewrite(Work *work, Error *error)
{
    const Settings *settings = work->settings;
    Arena *arena = &work->command->arena;
    PixelPlan *pixels = &work->summary.pixels;
    if (settings->takes_pixels)
        TRY(pixel_plan_make(pixels, arena, work->model, &settings->data.image, error));
    PipelineOptions options = settings->pipeline;
    options.pixel_inputs = pixels->inputs;
    options.splits_decoder = settings->decoder != NULL;
    options.prune.opset = (int64_t)settings->opset;
    options.keeps_reference = verifies(settings, work->model);
    options.exclusions_for = settings->exclusions && !settings->dry_run ? settings->output : NULL;
    TRY(pipeline_run(&work->result, work->model, &options, error));
    return settings->takes_pixels ? pixel_plan_record(work->model, pixels, arena, error)
                                  : STATUS_OK;
}

static Status save(Work *work, Error *error)
{
    const Settings *settings = work->settings;
    /* The body goes second, as it may replace the original. */
    if (settings->decoder)
        TRY(outputs_write_model(&work->outputs, work->result.decoder, settings->decoder, error));
    TRY(outputs_write_model(&work->outputs, work->model, settings->output, error));
    if (!settings->exclusions)
        return STATUS_OK;
    const Text *list = &work->result.exclusions;
    return output_write_file(settings->exclusions, list->data, list->length, error);
}

static void warn(const Work *work)
{
    const ChangeLog *log = &work->result.log;
    for (size_t i = 0; i < log->warnings.count; i++)
        console_warn(work->command, "%s", log->warnings.items[i]);
}

static Status prune_file(Work *work, const char *path, Error *error)
{
    const Settings *settings = work->settings;
    Summary *summary = &work->summary;
    *summary = (Summary){.settings = settings, .path = path, .result = &work->result};
    TRY(open_files(work, path, error));
    summary->model = work->model;
    TRY(model_size_measure(&summary->before, work->model, error));
    if (rewrite(work, error) != STATUS_OK)
        return error_prefix(error, "%s", path);
    TRY(model_size_measure(&summary->after, work->model, error));

    warn(work);
    if (work->result.reference)
        TRY(verify_pruning(summary, &work->outputs, error));
    summary->is_written = verdict_accepts(&summary->verification.verdict) && !settings->dry_run;
    return summary->is_written ? save(work, error) : STATUS_OK;
}

static Status report(Text *text, Work *work, Error *error)
{
    if (work->settings->list_passes) {
        text_append_passes(text);
        return STATUS_OK;
    }
    TRY(prune_file(work, work->command->operands.items[0], error));
    if (work->settings->format == FORMAT_JSON)
        return text_append_summary_json(text, &work->summary, error);
    text_append_summary(text, &work->summary);
    return STATUS_OK;
}

int main(int argc, char **argv)
{
    Settings settings = {0};
    const OptionGroup groups[] = {
        {"Output", output_options, &settings},
        {"Changes", change_options, &settings},
        {"Devices", device_options, &settings},
        {"Sizes", size_options, &settings.pipeline.sizes},
        {"Other quantizers", handover_options, &settings},
        {"Data", data_options, &settings.data},
        {"Images", image_options, &settings.data},
        {"Runtime", runtime_options, &settings.runtime},
        {0},
    };
    Command command = {
        .name = "onnx-prune",
        .usage = "MODEL -o OUT.onnx [OPTION...]\nMODEL --dry-run [OPTION...]\n--list-passes",
        .summary = "Repair what breaks quantizers and simplify the graph, keeping its outputs.",
        .examples = "onnx-prune yolo.onnx -o clean.onnx --verify\n"
                    "onnx-prune yolo.onnx -o shielded.onnx --shield\n"
                    "onnx-prune yolo.onnx -o body.onnx --split-decoder decode.onnx\n"
                    "onnx-prune finds-nothing.int8.onnx -o rescued.onnx --rescue",
        .groups = groups,
    };
    command_parse(&command, argc, argv);
    if (!settings.list_passes)
        check_usage(&command, &settings);

    Error error;
    Text text = {0};
    Work work = {.command = &command, .settings = &settings, .outputs.command = &command};
    Status status = report(&text, &work, &error);
    if (status == STATUS_OK)
        status = console_print(&text, &error);
    text_free(&text);
    pipeline_result_free(&work.result);
    model_free(work.model);
    ExitCode code = verdict_accepts(&work.summary.verification.verdict) ? EXIT_FINE : EXIT_FINDINGS;
    return command_finish(&command, status, &error, code);
}

/* onnx-prune: repairs and simplifies a model. */
#include "base/printable.h"
#include "base/same_file.h"
#include "infer/declare.h"
#include "io/io.h"
#include "ir/query.h"
#include "passes/cut/cut.h"
#include "passes/handover/exclusions.h"
#include "passes/preconditions.h"
#include "passes/repair/repairs.h"
#include "tools/cli/console.h"
#include "tools/prune/summary.h"
#include "tools/prune/verify.h"

static const Option output_options[] = {
    {"output", 'o', "FILE", option_output, offsetof(Settings, output), "where to write the model"},
    {"dry-run", 0, NULL, option_flag, offsetof(Settings, dry_run),
     "list every change, and write nothing"},
    {"verbose", 'v', NULL, option_flag, offsetof(Settings, verbose),
     "list every change, not one for each pass"},
    {"verify", 0, NULL, option_flag, offsetof(Settings, verify),
     "compare the outputs before and after, on --data or on noise"},
    {0},
};

static const Option change_options[] = {
    {"opset", 0, "N", option_positive, offsetof(Settings, opset), "convert up to this opset"},
    {"from", 0, "NAME", option_repeated, offsetof(Settings, from),
     "begin the model at this tensor or node; repeatable"},
    {"to", 0, "NAME", option_repeated, offsetof(Settings, to),
     "end the model at this tensor or node; repeatable"},
    {"only", 0, "PASS,...", option_names, offsetof(Settings, prune.only), "run only these passes"},
    {"skip", 0, "PASS,...", option_names, offsetof(Settings, prune.skip), "skip these passes"},
    {"list-passes", 0, NULL, option_flag, offsetof(Settings, list_passes),
     "name and describe the passes"},
    {0},
};

static const Option handover_options[] = {
    {"shield", 0, NULL, option_flag, offsetof(Settings, prune.shield),
     "hide what must stay float from ONNX Runtime's quantizer"},
    {"exclusions", 0, "FILE", option_output, offsetof(Settings, exclusions),
     "write the names for nodes_to_exclude as JSON"},
    {"rescue", 0, NULL, option_flag, offsetof(Settings, prune.rescue),
     "return to float what should never have been quantized"},
    {0},
};

typedef struct {
    Command *command;
    const Settings *settings;
    Model *model, *original; /* the original is kept only for --verify */
    ChangeLog log;
    Text report, exclusions;
    bool agrees;
} Work;

static void check_usage(Command *command, const Settings *settings)
{
    command_expect_operands(command, 1, 1, "a model");
    if (!settings->output && !settings->dry_run)
        command_refuse(command,
                       "give -o FILE to write the model, or --dry-run to list the changes");
    if (settings->verify && settings->prune.rescue)
        command_refuse(command, "--rescue changes the outputs, so --verify cannot pass; "
                                "measure the result with onnx-diff");
    if (!settings->verify && (settings->data.sources.count > 0 || settings->data.random))
        command_refuse(command, "samples are only used by --verify");
    if (settings->opset > INT32_MAX)
        command_refuse(command, "there is no opset %zu", settings->opset);
}

static Status probe_outputs(const Settings *settings, const Model *model, Error *error)
{
    if (settings->dry_run)
        return STATUS_OK;
    const char *exclusions = settings->exclusions;
    if (exclusions && (model_uses_file(model, exclusions) ||
                       paths_lead_to_same_file(exclusions, settings->output)))
        return fail(error, STATUS_INVALID, "%s: --exclusions would overwrite a model", exclusions);
    if (exclusions)
        TRY(output_probe(exclusions, error));
    return output_probe(settings->output, error);
}

static Status declare_sizes(Model *model, const Facts *facts, Error *error)
{
    const Conflict *conflict = facts_fatal_conflict(facts);
    if (conflict)
        return fail(error, STATUS_INVALID, "cannot run at these sizes: %s '%s' %s",
                    conflict->node->op_type, node_label(conflict->node), conflict->message);
    return model_declare_types(model, facts, error);
}

static Status fix_sizes(Model *model, const SizeOptions *sizes, Error *error)
{
    Facts *facts;
    TRY(sizes_apply(model, sizes, error));
    TRY(facts_infer(&facts, model, error));
    Status status = declare_sizes(model, facts, error);
    facts_free(facts);
    return status;
}

static Status rewrite(Work *work, Error *error)
{
    const Settings *settings = work->settings;
    if (sizes_are_given(&settings->sizes))
        TRY(fix_sizes(work->model, &settings->sizes, error));
    TRY(model_cut_by_names(work->model, &settings->from, &settings->to, &work->log, error));
    if (settings->verify)
        TRY(model_clone(&work->original, work->model, error));
    PruneOptions options = settings->prune;
    options.opset = (int64_t)settings->opset;
    TRY(model_prune(work->model, &options, &work->log, error));
    if (!settings->exclusions || settings->dry_run)
        return STATUS_OK;
    return model_list_exclusions(&work->exclusions, work->model, settings->output, &work->log,
                                 error);
}

static Status save(Work *work, Error *error)
{
    const Settings *settings = work->settings;
    TRY(model_write(work->model, settings->output, error));
    if (!settings->exclusions)
        return STATUS_OK;
    return output_write_file(settings->exclusions, work->exclusions.data, work->exclusions.length,
                             error);
}

static void warn(const Work *work)
{
    const ChangeLog *log = &work->log;
    for (size_t i = 0; i < log->warnings.count; i++)
        console_warn(work->command, "%s", log->warnings.items[i]);
    bool is_guarded = false;
    for (size_t i = 0; i < log->changes.count; i++)
        is_guarded |= log->changes.items[i].pass == &guard_reductions_pass;
    if (is_guarded && !work->settings->prune.shield && !work->settings->exclusions)
        console_warn(work->command, "a guard holds an infinity, which ONNX Runtime's quantizer "
                                    "would turn into NaN; for that quantizer, add --shield");
}

static Status prune_file(Work *work, const char *path, Error *error)
{
    const Settings *settings = work->settings;
    Census before, after;
    TRY(model_read(&work->model, path, error));
    TRY(model_require_data(work->model, error));
    TRY(probe_outputs(settings, work->model, error));
    TRY(census_take(&before, work->model, error));
    if (rewrite(work, error) != STATUS_OK)
        return error_prefix(error, "%s", path);
    TRY(census_take(&after, work->model, error));

    warn(work);
    text_append_changes(&work->report, &work->log, settings->dry_run || settings->verbose);
    if (work->log.changes.count == 0 && !sizes_are_given(&settings->sizes))
        text_append(&work->report, "found nothing to change\n");
    if (settings->verify)
        TRY(verify_pruning(&work->agrees, &work->report, work->command, settings, work->original,
                           work->model, error));
    if (work->agrees && !settings->dry_run) {
        TRY(save(work, error));
        text_append(&work->report, "wrote ");
        text_append_printable(&work->report, settings->output);
    } else {
        text_append(&work->report, "wrote nothing");
    }
    text_append(&work->report, ": ");
    text_append_censuses(&work->report, &before, &after);
    text_append(&work->report, "\n");
    return STATUS_OK;
}

int main(int argc, char **argv)
{
    Settings settings = {0};
    const OptionGroup groups[] = {
        {"Output", output_options, &settings},
        {"Changes", change_options, &settings},
        {"Sizes", size_options, &settings.sizes},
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
                    "onnx-prune yolo.onnx -o npu.onnx --input images=1,3,640,640 --to output0\n"
                    "onnx-prune finds-nothing.int8.onnx -o rescued.onnx --rescue",
        .groups = groups,
    };
    command_parse(&command, argc, argv);

    Error error;
    Work work = {.command = &command, .settings = &settings, .agrees = true};
    Status status = STATUS_OK;
    if (settings.list_passes) {
        text_append_passes(&work.report);
    } else {
        check_usage(&command, &settings);
        status = prune_file(&work, command.operands.items[0], &error);
    }
    if (status == STATUS_OK)
        status = console_print(&work.report, &error);
    text_free(&work.report);
    text_free(&work.exclusions);
    change_log_free(&work.log);
    model_free(work.original);
    model_free(work.model);
    return command_finish(&command, status, &error, work.agrees ? EXIT_FINE : EXIT_FINDINGS);
}

#include "reduce/reduce.h"

#include <stdio.h>

#include "debug/part.h"
#include "passes/repair/repairs.h"
#include "reduce/stages.h"

const char *reduction_fault_kind(const Reduction *reduction)
{
    return reduction->options.command
               ? "command"
               : fault_kind_name(reduction->diagnosis.inspection.symptom.kind);
}

static Status find_runtime_fault(Reduction *reduction, Error *error)
{
    const ReduceOptions *options = &reduction->options;
    Diagnosis *diagnosis = &reduction->diagnosis;
    TRY(model_diagnose(diagnosis, options->sandbox, options->model, options->dataset, NULL, NULL,
                       error));
    size_t samples = diagnosis->inspection.samples;
    if (diagnosis->inspection.symptom.kind == FAULT_NONE) {
        error_set(error, STATUS_INVALID, "%s: runs without a fault on %zu sample%s",
                  options->model->path, samples, plural(samples));
        return error_hint(error, "give the sample that fails with --data, or the command that "
                                 "fails after '--'");
    }
    if (diagnosis->origin.source)
        return fail(error, STATUS_INVALID,
                    "%s: the input '%s' is not finite to begin with, so the model is not at fault",
                    diagnosis->sample.name, diagnosis->origin.source->name);
    reduction->culprit = diagnosis->origin.node;
    return STATUS_OK;
}

static Status fails_on_one_node(bool *fails, Reduction *reduction, const char *op_type,
                                size_t inputs, Error *error)
{
    const ReduceOptions *options = &reduction->options;
    Reproducer healthy = {0};
    CommandResult result;
    Status status = model_of_one_node(&healthy.model, options->model, op_type, inputs, error);
    if (status == STATUS_OK) {
        reproducer_fill_inputs(&healthy);
        status = user_command_run(&result, options->command, &healthy, error);
    }
    reduction->trials++;
    *fails = status == STATUS_OK && user_command_fails_alike(options->command, &result,
                                                             &reduction->failure, options->model);
    reproducer_free(&healthy);
    return status;
}

/* Two operators are tried, as the first may be the one at fault. */
static Status require_discerning_command(Reduction *reduction, Error *error)
{
    bool fails;
    TRY(fails_on_one_node(&fails, reduction, "Relu", 1, error));
    if (fails)
        TRY(fails_on_one_node(&fails, reduction, "Add", 2, error));
    if (!fails)
        return STATUS_OK;
    error_set(error, STATUS_INVALID, "even on a healthy model of one node, %s",
              reduction->failure.message);
    return error_hint(error, "the command itself is at fault, or it refuses the model's opset or "
                             "IR version; --expect TEXT tells one failure from others");
}

static Status find_command_fault(Reduction *reduction, Error *error)
{
    const ReduceOptions *options = &reduction->options;
    Diagnosis *diagnosis = &reduction->diagnosis;
    if (options->dataset)
        TRY(dataset_load_sound(&diagnosis->sample, &diagnosis->arena, options->dataset, 0, error));
    Reproducer whole = {(Model *)options->model, diagnosis->sample.inputs};
    reduction->trials++;
    TRY(user_command_run(&reduction->failure, options->command, &whole, error));
    if (!reduction->failure.has_failed && options->command->expected)
        return fail(error, STATUS_INVALID, "%s: the command does not print '%s' on this model",
                    options->model->path, options->command->expected);
    if (!reduction->failure.has_failed) {
        error_set(error, STATUS_INVALID, "%s: the command does not fail on this model",
                  options->model->path);
        return error_hint(error, "if it exits with 0 after an error, give --expect TEXT");
    }
    TRY(require_discerning_command(reduction, error));
    if (options->dataset && options->sandbox->runtime)
        TRY(reproducer_runs(&reduction->must_run, &whole, options->sandbox, error));
    return model_clone_inlined(&diagnosis->prepared, options->model, error);
}

static Status start_from(bool *fails, Reduction *reduction, Model *model, Error *error)
{
    Reproducer whole = {model, reduction->diagnosis.sample.inputs};
    reduction->start = model;
    TRY(reduction_scrub(fails, reduction, &whole, true, error));
    return *fails ? STATUS_OK : reduction_scrub(fails, reduction, &whole, false, error);
}

/* The first thing to go is what is private, so that no later result can hold it. */
static Status start(Reduction *reduction, Error *error)
{
    const Model *model = reduction->options.model;
    TRY(reduction->options.command ? find_command_fault(reduction, error)
                                   : find_runtime_fault(reduction, error));
    bool fails = false;
    if (reduction->diagnosis.prepared)
        TRY(start_from(&fails, reduction, reduction->diagnosis.prepared, error));
    if (!fails && model->functions.count > 0)
        TRY(model_clone_after(&reduction->sorted, model, &sort_nodes_pass.name, 1, error));
    if (reduction->sorted) {
        reduction->culprit = NULL;
        TRY(start_from(&fails, reduction, reduction->sorted, error));
    }
    if (fails)
        return STATUS_OK;
    error_set(error, STATUS_UNSUPPORTED,
              reduction->start ? "%s: the fault is gone from a copy with sorted nodes, unique "
                                 "names and no metadata, or it comes only now and then"
                               : "%s: the graph is too broken to be cut",
              model->path);
    return error_hint(error, "onnx-lint names the faults of the file itself");
}

static Status cut_and_open(Reduction *reduction, Error *error)
{
    for (bool is_opened = true; is_opened;) {
        TRY(reduction_cut(reduction, error));
        TRY(reduction_open_subgraph(&is_opened, reduction, error));
    }
    bool is_hollowed;
    TRY(reduction_hollow_subgraphs(&is_hollowed, reduction, error));
    if (is_hollowed)
        TRY(reduction_cut(reduction, error));
    if (!reduction_needs_inputs(reduction))
        reproducer_fill_inputs(&reduction->best);
    return STATUS_OK;
}

/* The numbers in the names would still tell where the nodes were. */
static Status renumber(Reduction *reduction, Error *error)
{
    bool fails;
    return reduction_scrub(&fails, reduction, &reduction->best, true, error);
}

static const struct {
    const char *name;
    Status (*run)(Reduction *reduction, Error *error);
} stages[] = {
    {"finding the fault", start},
    {"cutting", cut_and_open},
    /* Large random tensors hit more faults than small ones, and small ones are spared others. */
    {"replacing values", reduction_randomize},
    {"shrinking sizes", reduction_shrink},
    {"replacing values", reduction_randomize},
    {"naming", renumber},
};

void reduction_show_progress(const Reduction *reduction)
{
    const Model *model = reduction->best.model ? reduction->best.model : reduction->options.model;
    size_t nodes = model_count_nodes(model);
    char words[128];
    snprintf(words, sizeof words, "%s, trial %zu, %zu node%s", stages[reduction->stage].name,
             reduction->trials, nodes, plural(nodes));
    progress_report(reduction->options.sandbox->progress, words, reduction->stage,
                    COUNT_OF(stages));
}

static Status save(Reduction *reduction, Error *error)
{
    if (!reduction->best.model || (reduction->is_saved && !reduction->is_finished))
        return STATUS_OK;
    TRY(reduction->options.save(reduction->options.user, error));
    reduction->is_saved = true;
    return STATUS_OK;
}

Status model_reduce(Reduction *reduction, const ReduceOptions *options, Error *error)
{
    *reduction = (Reduction){.options = *options};
    Status status = STATUS_OK;
    for (; status == STATUS_OK && reduction->stage < COUNT_OF(stages); reduction->stage++) {
        reduction_show_progress(reduction);
        status = stages[reduction->stage].run(reduction, error);
        reduction->is_finished = status == STATUS_OK && reduction->stage + 1 == COUNT_OF(stages);
        if (status != STATUS_OK)
            save(reduction, &(Error){0});
        else if (reduction->stage > 0)
            status = save(reduction, error);
    }
    progress_report(options->sandbox->progress, "reducing", COUNT_OF(stages), COUNT_OF(stages));
    return status;
}

void reduction_free(Reduction *reduction)
{
    reproducer_free(&reduction->best);
    model_free(reduction->sorted);
    diagnosis_free(&reduction->diagnosis);
    arena_free(&reduction->arena);
}

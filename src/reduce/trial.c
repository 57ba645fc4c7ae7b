/* Whether a candidate has the same fault as the whole model, and not merely some fault. */
#include <stdio.h>

#include "reduce/stages.h"

bool reduction_needs_inputs(const Reduction *reduction)
{
    const UserCommand *command = reduction->options.command;
    return command ? reduction->must_run || user_command_has_mark(command, INPUTS_MARK)
                   : !reduction->diagnosis.inspection.symptom.is_at_load;
}

static bool inputs_are_finite(const TensorList *inputs)
{
    for (size_t i = 0; i < inputs->count; i++) {
        TensorSummary summary = tensor_summarize(inputs->items[i].tensor);
        if (summary_non_finite(&summary) > 0)
            return false;
    }
    return true;
}

/* Any part after the culprit gives NaN too, when it is fed one, and random numbers make new ones.
 */
static Status begins_at_culprit(bool *begins, const Reduction *reduction,
                                const Reproducer *candidate, Error *error)
{
    *begins = !reduction->culprit && inputs_are_finite(&candidate->inputs);
    if (!reduction->culprit)
        return STATUS_OK;
    Facts *facts;
    TRY(facts_infer(&facts, candidate->model, error));
    Arena arena = {0};
    Origin origin;
    Symptom symptom;
    Status status = model_trace(&origin, &symptom, &arena, reduction->options.sandbox,
                                candidate->model, facts, &candidate->inputs, error);
    *begins = status == STATUS_OK && origin.node && origin.node->id == reduction->culprit->id;
    arena_free(&arena);
    facts_free(facts);
    return status;
}

static Status ask_runtime(bool *fails, Reduction *reduction, const Reproducer *candidate,
                          Error *error)
{
    const Model *model = reduction->options.model;
    KnownFault fault = {reduction->options.sandbox, model, reduction->diagnosis.inspection.symptom,
                        tolerance_of(model)};
    Symptom seen;
    TRY(fault_recurs(fails, &seen, &fault, candidate->model, &candidate->inputs, error));
    if (*fails && seen.kind == FAULT_NON_FINITE)
        TRY(begins_at_culprit(fails, reduction, candidate, error));
    if (*fails)
        snprintf(reduction->message, sizeof reduction->message, "%s", seen.message);
    return STATUS_OK;
}

Status reproducer_runs(bool *runs, const Reproducer *reproducer, const Sandbox *sandbox,
                       Error *error)
{
    Arena arena = {0};
    Inspection inspection;
    Status status = model_inspect(&inspection, &arena, sandbox, reproducer->model,
                                  &(InspectOptions){.inputs = &reproducer->inputs}, error);
    *runs = status == STATUS_OK && inspection.samples > 0;
    arena_free(&arena);
    return status;
}

/* A valid model stays valid, or whoever gets the report would blame the model. */
static Status ask_command(bool *fails, Reduction *reduction, const Reproducer *candidate,
                          Error *error)
{
    const ReduceOptions *options = &reduction->options;
    bool runs = true;
    if (reduction->must_run)
        TRY(reproducer_runs(&runs, candidate, options->sandbox, error));
    if (!runs)
        return STATUS_OK;
    CommandResult result;
    TRY(user_command_run(&result, options->command, candidate, error));
    *fails =
        user_command_fails_alike(options->command, &result, &reduction->failure, options->model);
    if (*fails)
        snprintf(reduction->message, sizeof reduction->message, "%s", result.message);
    return STATUS_OK;
}

static Status ask(bool *fails, Reduction *reduction, const Reproducer *candidate, Error *error)
{
    TRY(model_status(candidate->model, error));
    const Node *culprit = reduction->culprit;
    if (culprit && candidate->model->nodes.items[culprit->id]->is_removed)
        return STATUS_OK;
    reduction->trials++;
    reduction_show_progress(reduction);
    return reduction->options.command ? ask_command(fails, reduction, candidate, error)
                                      : ask_runtime(fails, reduction, candidate, error);
}

Status reduction_try(bool *fails, Reduction *reduction, Reproducer *candidate, Error *error)
{
    *fails = false;
    Status status = ask(fails, reduction, candidate, error);
    if (status != STATUS_OK || !*fails) {
        reproducer_free(candidate);
        return status;
    }
    reproducer_free(&reduction->best);
    reduction->best = *candidate;
    reduction->is_saved = false;
    *candidate = (Reproducer){0};
    return STATUS_OK;
}

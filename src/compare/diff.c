#include "compare/diff.h"

#include "compare/latency.h"
#include "compare/nan.h"
#include "compare/preprocessing/rivals.h"
#include "compare/running/host.h"
#include "io/io.h"

enum { MOST_LAYER_SAMPLES = 16 };

static const double latency_budget = 1; /* seconds */

static Status describe_side(DiffSide *side, Arena *arena, const Model *model, Error *error)
{
    side->path = arena_strdup(arena, model->path);
    for (size_t i = 0; i < model->files.count; i++)
        side->bytes += model->files.items[i]->bytes.size;
    return side->bytes == 0 ? model_stored_size(&side->bytes, model, error) : STATUS_OK;
}

static void list_unpaired(Diff *diff, Arena *arena, const Layout *layout, const Model *reference,
                          const Model *candidate)
{
    const PortList *theirs = &candidate->graph->outputs;
    const size_t *places = layout_pair_outputs(arena, layout, candidate);
    bool *is_paired = ARENA_ARRAY(arena, bool, theirs->count);
    if (!places || !is_paired)
        return;
    for (size_t i = 0; i < layout->outputs.count; i++) {
        if (places[i] == SIZE_MAX)
            VECTOR_PUSH(arena, &diff->unpaired,
                        arena_strdup(arena, reference->graph->outputs.items[i].value->name));
        else
            is_paired[places[i]] = true;
    }
    for (size_t i = 0; i < theirs->count; i++)
        if (!is_paired[i])
            VECTOR_PUSH(arena, &diff->unpaired, arena_strdup(arena, theirs->items[i].value->name));
}

static Status compare_outputs(Diff *diff, Arena *arena, const RunSetup *setup,
                              const Model *original, const Model *candidate, Error *error)
{
    RunSetup labelled = *setup;
    labelled.uses_labels = labelled.names_models = labelled.covers_padding = true;
    Reference *reference;
    TRY(reference_open(&reference, &labelled, original, error));
    list_unpaired(diff, arena, &reference->layout, setup_judged_model(setup, original),
                  setup_judged_model(setup, candidate));
    const char *allowance = host_allow_for(&labelled, arena, model_recorded_target(candidate));
    Status status =
        fidelity_measure(&diff->fidelity, arena, &labelled, reference, candidate, error);
    reference_free(reference);
    TRY(status);
    TRY(nan_trace(&diff->fidelity.nan, arena, setup, original, candidate, error));
    if (allowance)
        VECTOR_PUSH(arena, &diff->fidelity.notes, allowance);
    const Fidelity *fidelity = &diff->fidelity;
    for (size_t i = 0; i < fidelity->pictures.count; i++) {
        diff->reference.detections += fidelity->pictures.items[i].reference.count;
        diff->candidate.detections += fidelity->pictures.items[i].candidate.count;
    }
    diff->labels = fidelity->labels.objects;
    diff->reference.precision = fidelity->labels.precision[REFERENCE];
    diff->candidate.precision = fidelity->labels.precision[CANDIDATE];
    return STATUS_OK;
}

static Status compare_layers(Diff *diff, Arena *arena, const RunSetup *setup,
                             const Model *reference, const Model *candidate, Error *error)
{
    size_t indices[MOST_LAYER_SAMPLES];
    RunSetup few = *setup;
    few.samples = sample_set_thin(indices, MOST_LAYER_SAMPLES, &setup->samples);
    host_allow_for(&few, arena, model_recorded_target(candidate));
    diff->has_layers = true;
    return layers_compare(&diff->layers, arena, &few, reference, candidate, error);
}

Status models_diff(Diff *diff, Arena *arena, const RunSetup *setup, const Model *reference,
                   const Model *candidate, const DiffOptions *options, Error *error)
{
    *diff = (Diff){0};
    TRY(describe_side(&diff->reference, arena, reference, error));
    TRY(describe_side(&diff->candidate, arena, candidate, error));
    TRY(compare_outputs(diff, arena, setup, reference, candidate, error));
    diff->verdict = verdict_decide(arena, &diff->fidelity, options->min_fidelity, &setup->scoring);
    if (diff->verdict.outcome == OUTCOME_FAILED && host_may_be_at_fault(setup, candidate))
        VECTOR_PUSH(arena, &diff->fidelity.notes,
                    "this CPU has no VNNI, and its integer kernels saturate on some weights; "
                    "onnx-lint tells whether they do on B's");
    RunSetup allowed = *setup;
    host_allow_for(&allowed, arena, model_recorded_target(candidate));
    TRY(verdict_try_rivals(&diff->verdict, &diff->fidelity, arena, &allowed,
                           (RivalModels){reference, reference, candidate}, error));
    TRY(arena_status(arena, error));
    TRY(latency_measure(&diff->latency, setup, (const Model *[]){reference, candidate},
                        latency_budget, error));
    return options->with_layers ? compare_layers(diff, arena, setup, reference, candidate, error)
                                : STATUS_OK;
}

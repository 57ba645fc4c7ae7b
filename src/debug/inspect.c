/* The two sessions are opened one after the other, so that memory is that of one. */
#include "debug/inspect.h"

#include <stdio.h>

#include "debug/child.h"
#include "debug/spool.h"
#include "debug/wording.h"

/* An optimizer's faults seldom depend on the data, and each comparison doubles the work. */
enum { MOST_COMPARED = 16 };

typedef enum { SAMPLE_UNTOUCHED, SAMPLE_SKIPPED, SAMPLE_RAN, SAMPLE_COMPARED } SampleState;

typedef struct {
    const Sandbox *sandbox;
    const Model *model;
    const InspectOptions *options;
    size_t count, stride;     /* of all samples, and between those that are compared */
    Spool spool;              /* the default session's outputs for those */
    Symptom first;            /* what the default session showed */
    TensorSummary *summaries; /* shared, as is the next */
    SampleState *states;
} Inspector;

static size_t output_count(const Inspector *inspector)
{
    return inspector->model->graph->outputs.count;
}

static size_t spool_key(const Inspector *inspector, size_t sample, size_t output)
{
    return sample / inspector->stride * output_count(inspector) + output;
}

static Status load_sample(Sample *sample, Arena *arena, const Inspector *inspector, size_t index,
                          Error *error)
{
    const InspectOptions *options = inspector->options;
    if (options->dataset)
        return dataset_load(sample, arena, options->dataset, index, error);
    *sample = (Sample){.inputs = *options->inputs};
    return STATUS_OK;
}

/* Sets the symptom if it finds one. */
typedef Status Examiner(Symptom *symptom, const Inspector *inspector, const TensorList *outputs,
                        Error *error);

static Status run_sample(const Inspector *inspector, Isolation *isolation, const Session *session,
                         size_t index, Examiner *examine, Error *error)
{
    Arena arena = {0};
    Sample sample;
    TRY(load_sample(&sample, &arena, inspector, index, error));
    if (sample.is_skipped) {
        inspector->states[index] = SAMPLE_SKIPPED;
    } else {
        Results results;
        isolation_begin_run(isolation, index);
        TRY(session_run(&results, session, &sample.inputs, error));
        isolation_begin_own_work(isolation);
        TRY(results_join_sequences(&results, error));
        Symptom symptom = {.sample = index};
        TRY(examine(&symptom, inspector, &results.outputs, error));
        if (symptom.kind != FAULT_NONE)
            isolation_end(isolation, &symptom);
        results_free(&results);
    }
    arena_free(&arena);
    return STATUS_OK;
}

static Status open_session(Session **session, const Inspector *inspector, Isolation *isolation,
                           Optimization optimization, Error *error)
{
    SessionOptions options = inspector->sandbox->session;
    options.optimization = optimization;
    isolation_begin_load(isolation);
    TRY(session_open(session, inspector->sandbox->runtime, inspector->model, &options, error));
    isolation_begin_own_work(isolation);
    return STATUS_OK;
}

static Status examine_outputs(Symptom *symptom, const Inspector *inspector,
                              const TensorList *outputs, Error *error)
{
    const InspectOptions *options = inspector->options;
    size_t sample = symptom->sample;
    inspector->states[sample] = SAMPLE_RAN;
    Finiteness worst = ALL_FINITE;
    for (size_t i = 0; i < outputs->count; i++) {
        const NamedTensor *output = &outputs->items[i];
        TensorSummary summary = tensor_summarize(output->tensor);
        summary_add(&inspector->summaries[i], &summary);
        if (summary_finiteness(&summary) > worst) {
            worst = summary_finiteness(&summary);
            *symptom = (Symptom){FAULT_NON_FINITE, .sample = sample, .output = i};
            snprintf(symptom->message, sizeof symptom->message, "the output '%s' holds %s",
                     output->name, summary.nans > 0 ? "NaN" : "infinities");
        }
        if (output->tensor && options->compares && sample % inspector->stride == 0)
            TRY(spool_append(&inspector->spool, spool_key(inspector, sample, i), output->tensor,
                             error));
    }
    return options->reader ? options->reader(options->user, sample, outputs, error) : STATUS_OK;
}

static Status run_all(void *user, Isolation *isolation, Error *error)
{
    const Inspector *inspector = user;
    Session *session;
    TRY(open_session(&session, inspector, isolation, inspector->sandbox->session.optimization,
                     error));
    for (size_t index = 0; index < inspector->count; index++)
        TRY(run_sample(inspector, isolation, session, index, examine_outputs, error));
    return STATUS_OK;
}

static void blame_optimizer(Symptom *symptom, size_t index, const char *name, const char *how)
{
    symptom->kind = FAULT_OPTIMIZER;
    symptom->output = index;
    snprintf(symptom->message, sizeof symptom->message,
             "the output '%s' depends on the runtime's optimizer, which %s", name, how);
}

static Status examine_finiteness(Symptom *symptom, const Inspector *inspector,
                                 const TensorList *outputs, Error *error)
{
    (void)error;
    for (size_t i = 0; i < outputs->count; i++) {
        TensorSummary summary = tensor_summarize(outputs->items[i].tensor);
        if (summary_non_finite(&summary) > 0)
            return STATUS_OK;
    }
    size_t index = inspector->first.output;
    blame_optimizer(symptom, index, outputs->items[index].name, "makes it non-finite");
    return STATUS_OK;
}

static Status examine_agreement(Symptom *symptom, const Inspector *inspector,
                                const TensorList *outputs, Error *error)
{
    Arena arena = {0};
    Spool spool = inspector->spool;
    const Tensor **optimized = ARENA_ARRAY(&arena, const Tensor *, MOST_COMPARED * outputs->count);
    TRY(arena_status(&arena, error));
    TRY(spool_read(optimized, &arena, &spool, error));
    inspector->states[symptom->sample] = SAMPLE_COMPARED;
    for (size_t i = 0; i < outputs->count && symptom->kind == FAULT_NONE; i++) {
        Text how = {0};
        if (tensors_differ(&how, outputs->items[i].tensor,
                           optimized[spool_key(inspector, symptom->sample, i)],
                           inspector->options->tolerance,
                           value_step(inspector->model->graph->outputs.items[i].value)))
            blame_optimizer(symptom, i, outputs->items[i].name, text_finish(&how, &arena));
    }
    mapping_close(&spool.mapping);
    arena_free(&arena);
    return STATUS_OK;
}

static Status run_plainly(void *user, Isolation *isolation, Error *error)
{
    const Inspector *inspector = user;
    Session *session;
    TRY(open_session(&session, inspector, isolation, OPTIMIZE_NONE, error));
    if (inspector->first.kind == FAULT_NON_FINITE)
        return run_sample(inspector, isolation, session, inspector->first.sample,
                          examine_finiteness, error);
    for (size_t index = 0; index < inspector->count; index += inspector->stride)
        TRY(run_sample(inspector, isolation, session, index, examine_agreement, error));
    return STATUS_OK;
}

static Status count_samples(Inspection *inspection, const Inspector *inspector, Error *error)
{
    size_t skipped = 0;
    for (size_t index = 0; index < inspector->count; index++) {
        SampleState state = inspector->states[index];
        inspection->samples += state >= SAMPLE_RAN;
        inspection->compared += state == SAMPLE_COMPARED;
        if (state != SAMPLE_SKIPPED)
            continue;
        /* Only the child's copy of the dataset has noted the damage. */
        Arena arena = {0};
        Status status = load_sample(&(Sample){0}, &arena, inspector, index, error);
        arena_free(&arena);
        TRY(status);
        skipped++;
    }
    return skipped > 0 && skipped == inspector->count
               ? fail(error, STATUS_INVALID, "every sample is damaged")
               : STATUS_OK;
}

static Status inspect(Inspection *inspection, Inspector *inspector, Error *error)
{
    const Sandbox *sandbox = inspector->sandbox;
    if (inspector->options->compares)
        TRY(spool_open(&inspector->spool, error));
    TRY(isolate(&inspector->first, sandbox, inspector->count, run_all, inspector, error));
    inspection->symptom = inspector->first;
    FaultKind kind = inspector->first.kind;
    if (inspector->options->compares && (kind == FAULT_NONE || kind == FAULT_NON_FINITE)) {
        Symptom second;
        TRY(isolate(&second, sandbox, inspector->count, run_plainly, inspector, error));
        /* That a model runs only when it is optimized harms nobody. */
        if (second.kind == FAULT_OPTIMIZER)
            inspection->symptom = second;
    }
    return count_samples(inspection, inspector, error);
}

Status model_inspect(Inspection *inspection, Arena *arena, const Sandbox *sandbox,
                     const Model *model, const InspectOptions *options, Error *error)
{
    *inspection = (Inspection){0};
    Inspector inspector = {.sandbox = sandbox, .model = model, .options = options};
    inspector.count = options->dataset ? dataset_count(options->dataset) : options->inputs != NULL;
    inspector.stride = MAX((inspector.count + MOST_COMPARED - 1) / MOST_COMPARED, 1);
    size_t outputs = output_count(&inspector);
    size_t size = outputs * sizeof(TensorSummary) + inspector.count * sizeof(SampleState);
    inspector.summaries = shared_memory_new(size);
    if (!inspector.summaries)
        return fail_memory(error);
    inspector.states = (SampleState *)(inspector.summaries + outputs);
    Status status = inspect(inspection, &inspector, error);
    inspection->outputs = arena_copy(arena, inspector.summaries, outputs, sizeof(TensorSummary));
    spool_close(&inspector.spool);
    shared_memory_free(inspector.summaries, size);
    TRY(status);
    return arena_status(arena, error);
}

Status fault_recurs(bool *recurs, Symptom *seen, const KnownFault *fault, const Model *model,
                    const TensorList *inputs, Error *error)
{
    const Symptom *known = &fault->symptom;
    InspectOptions options = {.inputs = known->is_at_load ? NULL : inputs,
                              .compares = known->kind == FAULT_OPTIMIZER,
                              .tolerance = fault->tolerance};
    Arena arena = {0};
    Inspection inspection;
    Status status = model_inspect(&inspection, &arena, fault->sandbox, model, &options, error);
    arena_free(&arena);
    TRY(status);
    const Symptom *symptom = &inspection.symptom;
    *recurs = symptom->kind == known->kind;
    if (known->kind == FAULT_CRASH)
        *recurs &= same_string(symptom->message, known->message);
    else if (known->kind != FAULT_OPTIMIZER)
        *recurs &= messages_agree(symptom->message, known->message, fault->original);
    if (seen)
        *seen = *symptom;
    return STATUS_OK;
}

#include "quant/calibrate/noise_peaks.h"

#include "debug/capture.h"
#include "debug/child.h"
#include "debug/tensor_summary.h"
#include "quant/forms/form.h"

enum { LONGEST_RUN_SECONDS = 120 };

typedef struct {
    PreparedModel *prepared;
    Sandbox sandbox;
    ValueList tapped;
    double *peaks; /* shared with the child */
} Probe;

static Status note_peak(void *user, size_t tap, const Tensor *tensor, Error *error)
{
    (void)error;
    const Probe *probe = user;
    TensorSummary summary = tensor_summarize(tensor);
    if (tap > 0 && summary_has_range(&summary)) {
        double *peak = &probe->peaks[probe->tapped.items[tap - 1]->id];
        *peak = MAX(*peak, MAX(-summary.low, summary.high));
    }
    return STATUS_OK;
}

/* In a child, so the model is its own to rewrite, and nothing needs freeing. */
static Status run_on_noise(void *user, Isolation *isolation, Error *error)
{
    Probe *probe = user;
    PreparedModel *prepared = probe->prepared;
    isolation_begin_load(isolation);
    Dataset *noise;
    Sample sample;
    TRY(dataset_open(&noise, prepared->model, &(DataOptions){.random = true}, error));
    TRY(dataset_load(&sample, &prepared->arena, noise, 0, error));
    FOR_EACH_PLANNED_NODE(node, prepared)
        for (size_t i = 0; i < node->output_count; i++) {
            const Fact *fact = fact_of(prepared->facts, node->outputs[i]);
            if (node->outputs[i] && fact->kind == TYPE_TENSOR && fact->element == ELEMENT_FLOAT)
                VECTOR_PUSH(&prepared->arena, &probe->tapped, node->outputs[i]);
        }
    TRY(arena_status(&prepared->arena, error));
    Taps *taps;
    TRY(taps_open_on_values(&taps, &probe->sandbox, prepared->model, &probe->tapped, error));
    isolation_begin_run(isolation, 0);
    return taps_run(taps, &sample.inputs, note_peak, probe, error);
}

Status measure_noise_peaks(QuantJob *job, Error *error)
{
    PreparedModel *prepared = &job->prepared;
    if (job->options.form->precision != PRECISION_HALF || !job->sources->runtime ||
        job->result->calibration_samples > 0)
        return STATUS_OK;
    size_t count = prepared->model->values.count;
    Probe probe = {prepared,
                   {.runtime = job->sources->runtime, .seconds = LONGEST_RUN_SECONDS},
                   .peaks = shared_memory_new(count * sizeof(double))};
    if (!probe.peaks)
        return fail_memory(error);
    Symptom symptom;
    Status status = isolate(&symptom, &probe.sandbox, 1, run_on_noise, &probe, error);
    job->result->ran_on_noise = status == STATUS_OK && symptom.kind == FAULT_NONE;
    prepared->noise_peaks = arena_copy(&prepared->arena, probe.peaks, count, sizeof(double));
    shared_memory_free(probe.peaks, count * sizeof(double));
    return status == STATUS_NO_MEMORY ? status : arena_status(&prepared->arena, error);
}

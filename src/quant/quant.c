#include "quant/quant.h"

#include "base/printable.h"
#include "io/io.h"
#include "quant/calibrate/gather.h"
#include "quant/calibrate/noise_peaks.h"
#include "quant/checks.h"
#include "quant/describe.h"
#include "quant/integer_only.h"
#include "quant/ort/faulty_fusions.h"
#include "quant/search/verify.h"

static Status prepare(QuantJob *job, Error *error)
{
    TRY(quant_options_settle(&job->options, error));
    TRY(model_require_data(job->model, error));
    if (prepared_open(&job->prepared, job->model, &job->options, error) != STATUS_OK)
        return job->model->path[0] ? error_prefix(error, "%s", job->model->path) : error->status;
    job->prepared.planners.threads = job->sources->workers.threads;
    job->result->repairs = job->prepared.repairs;
    for (size_t i = 0; i < job->prepared.warnings.count; i++)
        quant_warn(job->result, "%s", job->prepared.warnings.items[i]);
    fit_opset(job);
    job->result->options = job->options;
    return STATUS_OK;
}

static void close_job(QuantJob *job)
{
    candidate_free(&job->candidate);
    candidate_free(&job->half_candidate);
    prepared_forget_statistics(&job->half);
    evaluator_close(&job->evaluator);
    prepared_close(&job->prepared);
}

static Status run_first_stages(QuantJob *job, Error *error)
{
    TRY(prepare(job, error));
    TRY(check_target(job, error));
    TRY(check_integer_outputs(job, error));
    TRY(gather_statistics(job, error));
    TRY(measure_noise_peaks(job, error));
    return make_first_candidate(job, error);
}

static bool suspects_optimizer(const QuantJob *job, Status status, const Error *error)
{
    if (status == STATUS_OK)
        return job->evaluator.reference && job->evaluator.reference->is_unoptimized;
    return job->sources->dataset && job->prepared.notes && strstr(error->message, "ONNX Runtime");
}

/* Where a default session spoils the float model, they run again without that fusion. */
static Status run_first_stages_safely(QuantJob *job, Error *error)
{
    QuantJob fresh = *job;
    QuantResult *result = job->result;
    OperatorPairs *pairs = &fresh.options.kept_apart;
    Status status = run_first_stages(job, error);
    if (suspects_optimizer(job, status, error)) {
        RunSetup setup = job_setup(job, all_samples(job->sources->dataset), NULL);
        TRY(find_faulty_fusions(pairs, &result->arena, &setup, job->prepared.model, error));
    }
    if (pairs->count == 0)
        return status;
    close_job(job);
    *job = fresh;
    result->warnings.count = 0;
    for (size_t i = 0; i < pairs->count; i++)
        quant_warn(result, "ONNX Runtime %s misoptimizes %s after %s, so a Sum keeps them apart",
                   runtime_version(job->sources->runtime),
                   printable(&result->arena, pairs->items[i].reader),
                   printable(&result->arena, pairs->items[i].producer));
    return run_first_stages(job, error);
}

static Status run_stages(QuantJob *job, Error *error)
{
    TRY(run_first_stages_safely(job, error));
    TRY(check_layers(job, error));
    TRY(check_integer_only(job, error));
    TRY(verify_candidate(job, error));
    warn_of_float_convs(job);
    TRY(describe_result(job, error));
    /* Timing holds two sessions at once, and needs the room. */
    prepared_forget_statistics(&job->prepared);
    TRY(measure_latency(job, error));
    return expose_integers(job, error);
}

Status quantize(QuantResult *result, const Model *model, const QuantOptions *options,
                const QuantSources *sources, Error *error)
{
    *result = (QuantResult){0};
    QuantJob job = {.model = model, .sources = sources, .options = *options, .result = result};
    Status status = run_stages(&job, error);
    close_job(&job);
    return status;
}

Status quantize_statistics(size_t *samples, const Model *model, const QuantOptions *options,
                           const QuantSources *sources, Error *error)
{
    QuantResult result = {0};
    QuantJob job = {.model = model,
                    .sources = sources,
                    .options = *options,
                    .ends_at_statistics = true,
                    .result = &result};
    Status status = prepare(&job, error);
    if (status == STATUS_OK)
        status = gather_statistics(&job, error);
    *samples = result.calibration_samples;
    close_job(&job);
    quant_result_free(&result);
    return status;
}

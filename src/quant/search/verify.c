#include "quant/search/verify.h"

#include "compare/latency.h"
#include "quant/search/recover.h"
#include "target/ort_quirks.h"

#define LATENCY_BUDGET 0.3 /* seconds */

/* Choosing takes one thread, so the others run the float model meanwhile. */
static Status prepare_candidate_or_evaluator(void *user, size_t task, size_t worker, Error *error)
{
    (void)worker;
    QuantJob *job = user;
    if (task == 0)
        return candidate_make(&job->candidate, &job->prepared, NULL, error);
    RunSetup setup = job_setup(job, job->split.verification, "running the float model");
    return evaluator_open(&job->evaluator, &job->prepared, &setup, error);
}

Status make_first_candidate(QuantJob *job, Error *error)
{
    return parallel_for(&(Workers){.threads = job->sources->workers.threads},
                        job->sources->dataset ? 2 : 1, prepare_candidate_or_evaluator, job, error);
}

Status verify_candidate(QuantJob *job, Error *error)
{
    QuantResult *result = job->result;
    if (!job->sources->dataset)
        return STATUS_OK;
    job->evaluator.setup.workers.stage = "verifying";
    if (ort_may_saturate_here(job->options.target))
        job->evaluator.setup.optimization = OPTIMIZE_NONE;
    TRY(candidate_measure(&job->candidate, &result->arena, &job->evaluator, error));

    const Fidelity *fidelity = &job->candidate.fidelity;
    Verdict first = verdict_decide(fidelity, job->options.min_fidelity);
    result->first_fidelity = fidelity->value;
    if (first.outcome == OUTCOME_FAILED) {
        Recovery recovery = {&job->evaluator, job->split.calibration, first.minimum,
                             &result->arena};
        TRY(recover(&job->candidate, &result->recovered_layers, &recovery, error));
    }
    result->fidelity = *fidelity;
    result->verdict = verdict_decide(fidelity, first.minimum);
    result->is_verified = true;
    result->is_held_out = job->split.is_held_out || !job->options.form->needs_statistics;
    result->is_partly_run = job->evaluator.frontier.count > 0;
    if (fidelity->detects_nothing)
        quant_warn(result,
                   "the float model detects nothing on these samples, which usually means wrong "
                   "preprocessing; check --preset, --scale, --mean, --std and --channels");
    if (fidelity->blind_spot)
        quant_warn(result, "%s", fidelity->blind_spot);
    return STATUS_OK;
}

Status measure_latency(QuantJob *job, Error *error)
{
    QuantResult *result = job->result;
    if (!job->sources->dataset || !job->sources->measures_latency)
        return STATUS_OK;
    Model *original = NULL, *quantized = NULL;
    double seconds[2] = {0};
    RunSetup setup = job_setup(job, job->split.verification, "timing");
    Status status = evaluator_runnable_part(&original, &job->evaluator, job->prepared.model, error);
    if (status == STATUS_OK)
        status = evaluator_runnable_part(&quantized, &job->evaluator, job->candidate.model, error);
    if (status == STATUS_OK)
        status = latency_measure(seconds, &setup, (const Model *[]){original, quantized},
                                 COUNT_OF(seconds), LATENCY_BUDGET, error);
    result->float_seconds = seconds[0];
    result->quantized_seconds = seconds[1];
    model_free(original);
    model_free(quantized);
    return status;
}

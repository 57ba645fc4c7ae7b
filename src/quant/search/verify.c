#include "quant/search/verify.h"

#include <math.h>

#include "compare/latency.h"
#include "compare/nan.h"
#include "compare/preprocessing/rivals.h"
#include "compare/running/host.h"
#include "quant/search/cross_check.h"
#include "quant/search/steer.h"

#define LATENCY_BUDGET 0.2 /* seconds */

/* Each grading is one more chance to pass by luck. */
enum { MOST_RECOVERIES = 2 };

/* Much of choosing takes one thread, so the float model is run meanwhile. */
static Status prepare_candidate_or_evaluator(void *user, size_t task, size_t worker, Error *error)
{
    (void)worker;
    QuantJob *job = user;
    if (task == 0) {
        TRY(candidate_make(&job->candidate, &job->prepared, NULL, error));
        return cross_check_prepare(job, error);
    }
    RunSetup setup = job_setup(job, job->split.verification, "running the float model");
    setup.covers_padding = true;
    setup.scoring = job->sources->scoring;
    setup.uses_labels = setup.scoring.limits_map_drop;
    return evaluator_open(&job->evaluator, job->model, &job->prepared, &setup, error);
}

Status make_first_candidate(QuantJob *job, Error *error)
{
    return parallel_for(&(Workers){.threads = job->sources->workers.threads},
                        job->sources->dataset ? 2 : 1, prepare_candidate_or_evaluator, job, error);
}

static void decide(QuantJob *job)
{
    QuantResult *result = job->result;
    result->verdict = verdict_decide(&result->arena, &result->fidelity, job->options.min_fidelity,
                                     &job->sources->scoring);
}

static Status trace_nan(QuantJob *job, Error *error)
{
    const Evaluator *evaluator = &job->evaluator;
    NanSighting *nan = &job->result->fidelity.nan;
    if (!nan->output)
        return STATUS_OK;
    Model *part;
    TRY(evaluator_runnable_part(&part, evaluator, job->candidate.model, error));
    Status status =
        nan_trace(nan, &job->result->arena, &evaluator->setup, evaluator->original, part, error);
    model_free(part);
    return status;
}

/* A few answers can all be right by luck. Samples that calibrated flatter, so they only veto. */
static Status check_on_seen_samples(QuantJob *job, Error *error)
{
    QuantResult *result = job->result;
    SampleSet seen;
    TRY(steering_samples(&seen, job, error));
    Evaluator evaluator = job->evaluator;
    evaluator.setup.samples = seen;
    evaluator.setup.workers.stage = "verifying on samples that calibrated";
    evaluator.setup.uses_labels = false;
    Candidate again = job->candidate;
    TRY(candidate_measure(&again, &result->arena, &evaluator, error));
    Verdict verdict =
        verdict_decide(&result->arena, &again.fidelity, result->verdict.minimum, NULL);
    if (verdict.outcome != OUTCOME_FAILED)
        return STATUS_OK;
    job->candidate.fidelity = again.fidelity;
    result->fidelity.low = fmin(result->fidelity.low, again.fidelity.value);
    result->verdict = verdict;
    result->verdict.reason =
        arena_printf(&result->arena, "on %zu of the samples that calibrated, %s",
                     again.fidelity.samples, verdict.reason);
    return STATUS_OK;
}

static Status grade(QuantJob *job, Error *error)
{
    QuantResult *result = job->result;
    TRY(candidate_measure(&job->candidate, &result->arena, &job->evaluator, error));
    result->fidelity = job->candidate.fidelity;
    TRY(trace_nan(job, error));
    bool has_seen_samples = !result->is_held_out && !result->is_other_data;
    if (has_seen_samples && job->split.verification.count == 1) {
        result->fidelity.lack =
            (Lack){"one sample both calibrated the model and measured it", MORE_SAMPLES};
        result->fidelity.is_baseless = true;
    }
    decide(job);
    if (has_seen_samples && result->verdict.outcome == OUTCOME_PASSED) {
        TRY(cross_check(job, error));
        decide(job);
    }
    if (job->split.is_held_out && result->verdict.outcome == OUTCOME_PASSED &&
        result->fidelity.low < result->verdict.minimum)
        TRY(check_on_seen_samples(job, error));
    return arena_status(&result->arena, error);
}

static Status recover_and_grade(QuantJob *job, Error *error)
{
    const Verdict *verdict = &job->result->verdict;
    for (size_t i = 0; i < MOST_RECOVERIES && verdict->outcome == OUTCOME_FAILED; i++) {
        Steered steered;
        TRY(steer_recovery(&steered, job, verdict->minimum, error));
        if (steered.is_replaced)
            TRY(grade(job, error));
        if (!steered.has_reached_goal)
            break;
    }
    return STATUS_OK;
}

static Status try_rival_preprocessing(QuantJob *job, Error *error)
{
    const Evaluator *evaluator = &job->evaluator;
    QuantResult *result = job->result;
    Model *candidate;
    TRY(evaluator_runnable_part(&candidate, evaluator, job->candidate.model, error));
    RivalModels models = {evaluator->original,
                          result->is_partly_run ? evaluator->original : job->prepared.model,
                          candidate};
    Status status = verdict_try_rivals(&result->verdict, &result->fidelity, &result->arena,
                                       &evaluator->setup, models, error);
    model_free(candidate);
    return status;
}

static void add_remarks(QuantJob *job, const char *allowance)
{
    QuantResult *result = job->result;
    Fidelity *fidelity = &result->fidelity;
    if (allowance)
        VECTOR_PUSH(&result->arena, &fidelity->notes, allowance);
    if (job->evaluator.is_repaired)
        VECTOR_PUSH(
            &result->arena, &fidelity->notes,
            "the original does not run as it is, so the repaired float model is the reference");
    for (size_t i = 0; i < fidelity->scores.count; i++)
        if (fidelity->scores.items[i].total.doubt)
            quant_warn(result, "%s", fidelity->scores.items[i].total.doubt);
    if (result->verdict.outcome == OUTCOME_NOT_MEASURED && result->verdict.reason)
        quant_warn(result, "%s; %s", result->verdict.reason, result->verdict.advice);
}

Status verify_candidate(QuantJob *job, Error *error)
{
    QuantResult *result = job->result;
    if (!job->sources->dataset)
        return STATUS_OK;
    result->is_verified = true;
    result->is_held_out = job->split.is_held_out || result->calibration_samples == 0;
    result->is_partly_run = job->evaluator.frontier.count > 0;
    job->evaluator.setup.workers.stage = "verifying";
    const char *allowance =
        host_allow_for(&job->evaluator.setup, &result->arena, job->options.target);
    TRY(grade(job, error));
    result->first_fidelity = job->candidate.fidelity.value;

    if (!job->options.integer_only)
        TRY(recover_and_grade(job, error));
    TRY(try_rival_preprocessing(job, error));
    add_remarks(job, allowance);
    return arena_status(&result->arena, error);
}

Status measure_latency(QuantJob *job, Error *error)
{
    QuantResult *result = job->result;
    if (!job->sources->dataset || !job->sources->measures_latency)
        return STATUS_OK;
    Model *original = NULL, *quantized = NULL;
    RunSetup setup = job_setup(job, job->split.verification, "timing");
    Status status = evaluator_runnable_part(&original, &job->evaluator, job->prepared.model, error);
    if (status == STATUS_OK)
        status = evaluator_runnable_part(&quantized, &job->evaluator, result->model, error);
    if (status == STATUS_OK)
        status = latency_measure(&result->latency, &setup, (const Model *[]){original, quantized},
                                 LATENCY_BUDGET, error);
    model_free(original);
    model_free(quantized);
    return status;
}

#include "quant/search/cross_check.h"

#include <math.h>

#include "data/pixels.h"
#include "quant/calibrate/calibrate.h"

/* With fewer samples, the halves take turns, so that each sample is a new one once. */
enum { FEWEST_FOR_ONE_TURN = 16 };

/* Half the samples calibrate a little worse than all, which is no cause for doubt. */
static const double least_gap = 0.1;

/* Each layer gets the form that it has now, which other statistics might not choose. */
static const NodePrecision *limits_of(Arena *arena, const Recipe *recipe)
{
    NodePrecision *limits = ARENA_ARRAY(arena, NodePrecision, recipe->prepared->model->nodes.count);
    if (!limits || !recipe->limits)
        return NULL;
    FOR_EACH_PLANNED_NODE(node, recipe->prepared)
        limits[node->id] =
            node_is_layer(node) ? node_choice(recipe, node)->precision : PRECISION_STATIC;
    return limits;
}

/* Only its model outlives the statistics. */
static Status make_from_half(QuantJob *job, const NodePrecision *limits, Error *error)
{
    Status status = candidate_make(&job->half_candidate, &job->half, limits, error);
    prepared_forget_statistics(&job->half);
    return status;
}

Status cross_check_prepare(QuantJob *job, Error *error)
{
    return job->half.sources ? make_from_half(job, NULL, error) : STATUS_OK;
}

static Status calibrate_on_half(QuantJob *job, SampleSet seen, Error *error)
{
    RunSetup setup = job_setup(job, seen, "calibrating on half of the samples");
    setup.provider = job->sources->provider;
    job->half = prepared_uncalibrated(&job->prepared);
    candidate_free(&job->half_candidate);
    TRY(calibrate(&job->half, &setup, error));
    return make_from_half(job, limits_of(&job->result->arena, &job->candidate.recipe), error);
}

static Status measure_from_half(double *value, QuantJob *job, SampleSet seen, SampleSet unseen,
                                Error *error)
{
    Candidate *candidate = &job->half_candidate;
    if (!candidate->model || job->candidate.recipe.limits)
        TRY(calibrate_on_half(job, seen, error));
    Evaluator evaluator = job->evaluator;
    evaluator.setup.samples = unseen;
    evaluator.setup.workers.stage = "verifying on the other half";
    evaluator.setup.is_quick = true;
    evaluator.setup.uses_labels = false;
    TRY(candidate_measure(candidate, &job->result->arena, &evaluator, error));
    *value =
        candidate->fidelity.evidence > 0 ? candidate->fidelity.value : job->result->fidelity.value;
    candidate_free(candidate);
    return STATUS_OK;
}

/* Pixels have hard limits, so no picture can lie far outside the range of the others. */
static bool is_settled(const QuantJob *job, double value)
{
    return dataset_pixels(job->sources->dataset) &&
           value >= fmax(job->result->verdict.minimum, job->result->fidelity.value - least_gap / 2);
}

Status cross_check(QuantJob *job, Error *error)
{
    QuantResult *result = job->result;
    Fidelity *fidelity = &result->fidelity;
    SampleSet halves[2];
    TRY(samples_halve(halves, &result->arena, &job->split.verification, error));
    size_t turns = job->split.verification.count < FEWEST_FOR_ONE_TURN ? 2 : 1;
    double squares = 0;
    for (size_t turn = 0; turn < turns; turn++) {
        double value;
        TRY(measure_from_half(&value, job, halves[turn], halves[1 - turn], error));
        squares += (1 - value) * (1 - value);
        if (turn == 0 && is_settled(job, value))
            turns = 1;
    }
    double unseen = 1 - sqrt(squares / (double)turns);
    fidelity->low = fmin(fidelity->low, unseen);
    if (unseen < fmin(fmin(result->verdict.minimum, USUAL_MINIMUM), fidelity->value - least_gap))
        fidelity->lack = (Lack){
            arena_printf(&result->arena,
                         "%zu samples are too few: calibrated on half of them, the model has a "
                         "fidelity of %.3f on the rest",
                         job->split.verification.count, unseen),
            MORE_SAMPLES};
    return arena_status(&result->arena, error);
}

#include "quant/search/steer.h"

#include <math.h>

#include "quant/search/recover.h"

enum { MOST_STEERING_SAMPLES = 32 };

/* Of the room above the minimum. A search stops where its own samples just pass, and others won't.
 */
static const double least_margin = 0.15, most_margin = 0.5;
/* The weight, in the loss, of a score that already passes. */
static const double passing_weight = 0.1;

enum { STEERING, GRADING, ROLES };

Status steering_samples(SampleSet *samples, QuantJob *job, Error *error)
{
    if (job->steering.count == 0) {
        size_t *indices = ARENA_ARRAY(&job->result->arena, size_t, MOST_STEERING_SAMPLES);
        if (!indices)
            return fail_memory(error);
        job->steering = sample_set_thin(indices, MOST_STEERING_SAMPLES, &job->split.calibration);
        TRY(evaluator_add_samples(&job->evaluator, job->steering, error));
    }
    *samples = job->steering;
    return STATUS_OK;
}

/* Where no other samples are to be had, the two take turns. */
static Status assign_roles(SampleSet roles[ROLES], QuantJob *job, Error *error)
{
    const SampleSplit *split = &job->split;
    if (!split->is_held_out)
        return samples_halve(roles, &job->result->arena, &split->verification, error);
    roles[GRADING] = split->verification;
    return steering_samples(&roles[STEERING], job, error);
}

/* Recovery serves the worst: the scores that fail rank the layers. */
static const double *weigh_scores(Arena *arena, const Fidelity *fidelity, double minimum)
{
    double *weights = ARENA_ARRAY(arena, double, fidelity->scores.count);
    for (size_t i = 0; weights && i < fidelity->scores.count; i++)
        weights[i] = fidelity->scores.items[i].total.value <= fmax(minimum, fidelity->value)
                         ? 1
                         : passing_weight;
    return weights;
}

/* What the steering samples, which now give `steered`, must show. */
static double choose_goal(const QuantJob *job, const Fidelity *graded, double steered,
                          double minimum)
{
    const Scoring *scoring = &job->sources->scoring;
    double goal = 0, room = 1 - minimum, drop = labels_map_drop(&graded->labels);
    /* A second search only makes up what is missing: the last gains cost most of the speed. */
    if (graded->value < minimum && job->candidate.recipe.limits)
        goal = steered + fmin(minimum - graded->value, most_margin * (1 - steered));
    else if (graded->value < minimum)
        goal =
            minimum + fmin(fmax(steered - graded->value, least_margin * room), most_margin * room);
    /* The lost mAP shrinks about as the lost fidelity does. */
    if (scoring->limits_map_drop && drop > scoring->max_map_drop)
        goal = fmax(goal, 1 - (1 - steered) * (1 - most_margin) * scoring->max_map_drop / drop);
    return goal;
}

Status steer_recovery(Steered *outcome, QuantJob *job, double minimum, Error *error)
{
    QuantResult *result = job->result;
    Fidelity graded = job->candidate.fidelity;
    SampleSet roles[ROLES];
    *outcome = (Steered){0};
    TRY(assign_roles(roles, job, error));
    if (roles[GRADING].count == 0)
        return STATUS_OK;
    Evaluator steering = job->evaluator;
    steering.setup.samples = roles[STEERING];
    steering.setup.is_quick = true;
    steering.setup.uses_labels = false;
    steering.weights = weigh_scores(&result->arena, &graded, minimum);
    TRY(arena_status(&result->arena, error));
    TRY(candidate_measure(&job->candidate, &result->arena, &steering, error));

    double steered = job->candidate.fidelity.value;
    double goal = choose_goal(job, &graded, steered, minimum);
    bool shows_fault = goal > steered;
    Recovery recovery = {&steering,
                         shows_fault ? goal : steered + most_margin * (1 - steered),
                         &result->arena,
                         &job->tried,
                         .minimum = minimum,
                         .suspects_ranges = !shows_fault && job->split.is_held_out &&
                                            job->options.form->needs_statistics};
    if (steered < recovery.goal) {
        Recovered recovered;
        TRY(trade_add(&job->tried, &result->arena, &job->candidate, error));
        TRY(recover(&recovered, &job->candidate, &recovery, error));
        TRY(trade_add(&job->tried, &result->arena, &job->candidate, error));
        TRY(trade_select(&result->trade, &result->arena, &job->tried, error));
        result->recovered_layers = recovered.spared;
        result->steering_samples = roles[STEERING].count;
        outcome->is_replaced = recovered.is_replaced;
    }
    double reached = job->candidate.fidelity.value;
    outcome->has_reached_goal = reached > steered && reached >= goal;
    if (outcome->is_replaced)
        job->evaluator.setup.samples = roles[GRADING];
    else
        job->candidate.fidelity = graded;
    return STATUS_OK;
}

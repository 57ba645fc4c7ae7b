#include "compare/latency.h"

#include <stdlib.h>

#include "base/clock.h"

enum { LEAST_ROUNDS = 3, MOST_ROUNDS = 101 };

typedef struct {
    Runner runner;
    TensorList inputs;
    double seconds[MOST_ROUNDS];
} TimedModel;

static int compare_seconds(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static Status run_round(TimedModel *timed, size_t count, size_t round, Error *error)
{
    for (size_t i = 0; i < count; i++) {
        Results results;
        double start = clock_seconds();
        Status status = session_run(&results, timed[i].runner.session, &timed[i].inputs, error);
        timed[i].seconds[round] = clock_seconds() - start;
        results_free(&results);
        TRY(status);
    }
    return STATUS_OK;
}

static Status take_turns(double *seconds, TimedModel *timed, size_t count, double budget,
                         Error *error)
{
    double start = clock_seconds();
    /* A session's first run also allocates its memory, so it is run again. */
    TRY(run_round(timed, count, 0, error));
    size_t rounds = 0;
    while (rounds < LEAST_ROUNDS || (rounds < MOST_ROUNDS && clock_seconds() - start < budget))
        TRY(run_round(timed, count, rounds++, error));
    for (size_t i = 0; i < count; i++) {
        qsort(timed[i].seconds, rounds, sizeof(double), compare_seconds);
        seconds[i] = timed[i].seconds[rounds / 2];
    }
    return STATUS_OK;
}

static Status load_first(Sample *sample, Arena *arena, const SampleSet *samples, Error *error)
{
    for (size_t i = 0; i < samples->count; i++) {
        TRY(dataset_load(sample, arena, samples->dataset, sample_set_index(samples, i), error));
        if (!sample->is_skipped)
            return STATUS_OK;
    }
    return fail(error, STATUS_INVALID, "no usable sample to time the models on");
}

typedef struct {
    const RunSetup *setup;
    const Model *const *models;
    TimedModel *timed;
} Timing;

static Status open_timed(void *user, size_t index, size_t worker, Error *error)
{
    (void)worker;
    const Timing *timing = user;
    return runner_open_threaded(&timing->timed[index].runner, timing->setup, timing->models[index],
                                error);
}

Status latency_measure(double *seconds, const RunSetup *setup, const Model *const *models,
                       size_t count, double budget, Error *error)
{
    Arena arena = {0};
    TimedModel *timed = ARENA_ARRAY(&arena, TimedModel, count);
    if (!timed)
        return fail_memory(error);
    Sample sample;
    Status status = load_first(&sample, &arena, &setup->samples, error);
    if (status == STATUS_OK)
        status = parallel_for(&(Workers){.threads = setup->workers.threads}, count, open_timed,
                              &(Timing){setup, models, timed}, error);
    for (size_t i = 0; status == STATUS_OK && i < count; i++)
        status = runner_feed(&timed[i].inputs, &arena, &timed[i].runner, &sample, error);
    if (status == STATUS_OK)
        status = take_turns(seconds, timed, count, budget, error);
    for (size_t i = 0; i < count; i++)
        runner_close(&timed[i].runner);
    arena_free(&arena);
    return status;
}

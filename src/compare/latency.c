#include "compare/latency.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/sort.h"

enum { LEAST_ROUNDS = 3, MOST_ROUNDS = 101 };

typedef struct {
    Runner runner;
    Arena arena;
    TensorList inputs;
    double seconds[MOST_ROUNDS];
} TimedModel;

static double sort_for_median(double *values, size_t count)
{
    sort_reals(values, count);
    return values[count / 2];
}

static Status time_run(TimedModel *timed, size_t round, Error *error)
{
    Results results;
    double start = clock_seconds();
    Status status = session_run(&results, timed->runner.session, &timed->inputs, error);
    timed->seconds[round] = clock_seconds() - start;
    results_free(&results);
    return status;
}

/* Neither model always goes first, which a busy machine would favour. */
static Status run_round(TimedModel *timed, size_t round, Error *error)
{
    for (size_t turn = 0; turn < SIDES; turn++)
        TRY(time_run(&timed[(round + turn) % SIDES], round, error));
    return STATUS_OK;
}

static Status take_turns(Latency *latency, TimedModel *timed, double budget, Error *error)
{
    double start = clock_seconds();
    size_t rounds = 0;
    while (rounds < LEAST_ROUNDS || (rounds < MOST_ROUNDS && clock_seconds() - start < budget))
        TRY(run_round(timed, rounds++, error));
    double speedups[MOST_ROUNDS];
    for (size_t i = 0; i < rounds; i++)
        speedups[i] = timed[REFERENCE].seconds[i] / timed[CANDIDATE].seconds[i];
    latency->speedup = sort_for_median(speedups, rounds);
    latency->low = speedups[rounds / 4];
    latency->high = speedups[rounds - 1 - rounds / 4];
    for (size_t i = 0; i < SIDES; i++)
        latency->seconds[i] = sort_for_median(timed[i].seconds, rounds);
    return STATUS_OK;
}

typedef struct {
    const RunSetup *setup;
    const Model *const *models;
    const Sample *sample;
    TimedModel *timed;
} Timing;

static Status open_timed(void *user, size_t index, size_t worker, Error *error)
{
    (void)worker;
    const Timing *timing = user;
    TimedModel *timed = &timing->timed[index];
    TRY(runner_open_threaded(&timed->runner, timing->setup, timing->models[index], error));
    TRY(runner_feed(&timed->inputs, &timed->arena, &timed->runner, timing->sample, error));
    /* A session's first run also allocates its memory, so it does not count. */
    return time_run(timed, 0, error);
}

Status latency_measure(Latency *latency, const RunSetup *setup, const Model *const models[SIDES],
                       double budget, Error *error)
{
    Arena arena = {0};
    TimedModel *timed = ARENA_ARRAY(&arena, TimedModel, SIDES);
    if (!timed)
        return fail_memory(error);
    Sample sample;
    Status status = sample_set_load_first(&sample, &arena, &setup->samples, error);
    if (status == STATUS_OK)
        status = parallel_for(&(Workers){.threads = setup->workers.threads}, SIDES, open_timed,
                              &(Timing){setup, models, &sample, timed}, error);
    if (status == STATUS_OK)
        status = take_turns(latency, timed, budget, error);
    for (size_t i = 0; i < SIDES; i++) {
        runner_close(&timed[i].runner);
        arena_free(&timed[i].arena);
    }
    arena_free(&arena);
    return status;
}

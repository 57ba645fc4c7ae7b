#include "compare/running/driver.h"

typedef struct {
    const Runner *runners[SIDES];
    PairJob *job;
    void *user;
} Driver;

static Status run_side(ModelRun *run, Results *results, Arena *arena, const Runner *runner,
                       const Sample *given, Error *error)
{
    Sample sample = *given;
    if (runner)
        TRY(runner_sample(&sample, arena, runner, given, error));
    const TensorList *outputs = &results->outputs;
    for (size_t i = 0; runner && i < runner->previewed.count; i++)
        if (runner->previewed.items[i].sample == sample.index)
            outputs = &runner->previewed.items[i].outputs;
    if (runner && outputs == &results->outputs)
        TRY(runner_run(results, runner, &sample, error));
    *run = run_of(&sample, outputs);
    return STATUS_OK;
}

static Status run_pair(void *user, const Sample *sample, size_t worker, Error *error)
{
    const Driver *driver = user;
    RunPair pair = {.sample = sample, .worker = worker};
    Results results[SIDES] = {0};
    Status status = STATUS_OK;
    for (size_t side = 0; status == STATUS_OK && side < SIDES; side++)
        status = run_side(&pair.runs[side], &results[side], &pair.scratch, driver->runners[side],
                          sample, error);
    if (status == STATUS_OK)
        status = driver->job(driver->user, &pair, error);
    if (status == STATUS_OK)
        status = arena_status(&pair.scratch, error);
    for (size_t side = 0; side < SIDES; side++)
        results_free(&results[side]);
    arena_free(&pair.scratch);
    return status;
}

Status for_each_pair(const RunSetup *setup, const Runner *reference, const Runner *candidate,
                     PairJob *job, void *user, Error *error)
{
    Driver driver = {{reference, candidate}, job, user};
    return for_each_sample(&setup->workers, &setup->samples, run_pair, &driver, error);
}

#include "data/samples.h"

#include <stdatomic.h>

#include "base/memory_room.h"

SampleSet all_samples(Dataset *dataset)
{
    return (SampleSet){.dataset = dataset, .count = dataset_count(dataset)};
}

SampleSet sample_set_thin(size_t *indices, size_t most, const SampleSet *samples)
{
    size_t count = MIN(samples->count, most);
    for (size_t i = 0; i < count; i++)
        indices[i] = sample_set_index(samples, i * samples->count / count);
    return (SampleSet){samples->dataset, indices, count};
}

Workers workers_within_memory(Workers workers, const Dataset *dataset)
{
    workers.threads = workers_count(&workers, SIZE_MAX);
    size_t fitting = memory_room_threads(memory_room(""), dataset_footprint(dataset));
    workers.threads = MIN(workers.threads, fitting);
    return workers;
}

typedef struct {
    const SampleSet *samples;
    SampleJob *job;
    void *user;
    atomic_size_t skipped;
} SampleWork;

static Status do_sample(void *user, size_t position, size_t worker, Error *error)
{
    SampleWork *task = user;
    Arena arena = {0};
    Sample sample;
    Status status = dataset_load(&sample, &arena, task->samples->dataset,
                                 sample_set_index(task->samples, position), error);
    if (status == STATUS_OK && sample.is_skipped) {
        task->skipped++;
    } else if (status == STATUS_OK) {
        status = task->job(task->user, &sample, worker, error);
        if (status != STATUS_OK && status != STATUS_NO_MEMORY)
            error_prefix(error, "%s", sample.name);
    }
    arena_free(&arena);
    return status;
}

Status for_each_sample(const Workers *workers, const SampleSet *samples, SampleJob *job, void *user,
                       Error *error)
{
    SampleWork task = {.samples = samples, .job = job, .user = user};
    Workers fitting = workers_within_memory(*workers, samples->dataset);
    Status status = parallel_for(&fitting, samples->count, do_sample, &task, error);
    if (status == STATUS_NO_MEMORY && workers_count(&fitting, samples->count) > 1)
        error_hint(error, "fewer --threads need less");
    TRY(status);
    if (samples->count == 0 || task.skipped < samples->count)
        return STATUS_OK;
    Arena arena = {0};
    StringList skipped = dataset_skipped(&arena, samples->dataset);
    status = arena_status(&arena, error);
    if (status == STATUS_OK)
        status = fail(error, STATUS_INVALID, "no usable sample: %s", skipped.items[0]);
    arena_free(&arena);
    return status;
}

Status sample_set_load_first(Sample *sample, Arena *arena, const SampleSet *samples, Error *error)
{
    for (size_t i = 0; i < samples->count; i++) {
        TRY(dataset_load(sample, arena, samples->dataset, sample_set_index(samples, i), error));
        if (!sample->is_skipped)
            return STATUS_OK;
    }
    return fail(error, STATUS_INVALID, "no usable sample");
}

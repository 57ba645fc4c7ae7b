#include "compare/running/preview.h"

/* The first few show how many more there is room for. */
enum { FIRST_PREVIEWS = 2, MOST_PREVIEW_BYTES = 32 << 20 };

typedef struct {
    Preview *preview;
    const Runner *runner;
    SampleSet samples;
    size_t first;
} Round;

static Status preview_sample(void *user, size_t index, size_t worker, Error *error)
{
    (void)worker;
    const Round *round = user;
    size_t place = round->first + index;
    Arena scratch = {0}, *arena = &round->preview->arenas[place];
    Results results = {0};
    Sample loaded, sample;
    Status status = dataset_load(&loaded, &scratch, round->samples.dataset,
                                 sample_set_index(&round->samples, place), error);
    if (status == STATUS_OK && !loaded.is_skipped)
        status = runner_sample(&sample, &scratch, round->runner, &loaded, error);
    if (status == STATUS_OK && !loaded.is_skipped) {
        if (runner_run(&results, round->runner, &sample, error) == STATUS_OK) {
            ModelRun run = run_of(&sample, &results.outputs);
            round->preview->runs[place] = run_copy(arena, &run);
            status = arena_status(arena, error);
        } else {
            status = error_prefix(error, "%s", sample.name);
        }
    }
    results_free(&results);
    arena_free(&scratch);
    return status;
}

Status preview_run(Preview *preview, Runner *runner, const RunSetup *setup, size_t most,
                   Error *error)
{
    size_t indices[MOST_PREVIEWS];
    Workers workers =
        workers_within_memory((Workers){.threads = setup->workers.threads}, setup->samples.dataset);
    Round round = {preview, runner, sample_set_thin(indices, most, &setup->samples), 0};
    size_t first = MIN(round.samples.count, FIRST_PREVIEWS);
    TRY(parallel_for(&workers, first, preview_sample, &round, error));

    size_t bytes = MAX(preview->arenas[0].total, preview->arenas[1].total);
    size_t count = MAX(MIN(round.samples.count, MOST_PREVIEW_BYTES / MAX(bytes, 1)), first);
    round.first = first;
    TRY(parallel_for(&workers, count - first, preview_sample, &round, error));

    runner->previewed = (ModelRunList){.items = preview->runs};
    for (size_t i = 0; i < count; i++)
        if (preview->runs[i].name)
            preview->runs[runner->previewed.count++] = preview->runs[i];
    return STATUS_OK;
}

void preview_free(Preview *preview)
{
    for (size_t i = 0; i < MOST_PREVIEWS; i++)
        arena_free(&preview->arenas[i]);
}

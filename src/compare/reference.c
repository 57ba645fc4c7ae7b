#include "compare/reference.h"

static Status keep_sample(ReferenceSample *sample, Arena *arena, const Reference *reference,
                          RunPair *pair, bool is_whole, Error *error)
{
    Reading reading;
    TRY(reading_make(&reading, &pair->scratch, &reference->layout, &pair->runs[REFERENCE], NULL,
                     error));
    TRY(reference_outputs_keep(&sample->outputs, arena, &reading, is_whole, error));
    sample->kept = ARENA_ARRAY(arena, const void *, reference->claims.count);
    for (size_t i = 0; sample->kept && i < reference->claims.count; i++) {
        const Claim *claim = reference->claims.items[i];
        if (claim->metric->keep)
            sample->kept[i] = claim->metric->keep(arena, claim, &reading, &sample->outputs);
    }
    return arena_status(arena, error);
}

Status reference_sample(ReferenceSample *sample, const Reference *reference, RunPair *pair,
                        Error *error)
{
    if (reference->runner.session)
        return keep_sample(sample, &pair->scratch, reference, pair, true, error);
    *sample = ((const ReferenceSample *)reference->recorded.items)[pair->sample->index];
    return sample->kept ? STATUS_OK
                        : fail(error, STATUS_INVALID, "the reference was not run on this sample");
}

static Status record_sample(void *user, RunPair *pair, Error *error)
{
    const Reference *reference = user;
    return keep_sample((ReferenceSample *)reference->recorded.items + pair->sample->index,
                       &reference->recorded.arenas[pair->worker], reference, pair, false, error);
}

static Status recognize(Reference *reference, const RunSetup *setup, const Model *model,
                        Error *error)
{
    TRY(runner_open(&reference->runner, setup, model, error));
    TRY(preview_run(&reference->preview, &reference->runner, setup, MOST_PREVIEWS, error));
    return claims_find(&reference->claims, &reference->layout, &reference->arena, model,
                       reference->runner.previewed, error);
}

static Status record(Reference *reference, const RunSetup *setup, const Model *model, Error *error)
{
    TRY(recognize(reference, setup, model, error));
    TRY(sample_slots_new(&reference->recorded, setup, sizeof(ReferenceSample), error));
    TRY(for_each_pair(setup, &reference->runner, NULL, record_sample, reference, error));
    runner_close(&reference->runner);
    preview_free(&reference->preview);
    return STATUS_OK;
}

typedef Status Filler(Reference *reference, const RunSetup *setup, const Model *model,
                      Error *error);

static Status make(Reference **reference, Filler *fill, const RunSetup *setup, const Model *model,
                   Error *error)
{
    *reference = memory_new(1, sizeof **reference);
    if (!*reference)
        return fail_memory(error);
    Status status = fill(*reference, setup, model, error);
    if (status != STATUS_OK) {
        reference_free(*reference);
        *reference = NULL;
    }
    return status;
}

Status reference_open(Reference **reference, const RunSetup *setup, const Model *model,
                      Error *error)
{
    return make(reference, recognize, setup, model, error);
}

Status reference_record(Reference **reference, const RunSetup *setup, const Model *model,
                        Error *error)
{
    return make(reference, record, setup, model, error);
}

void reference_free(Reference *reference)
{
    if (!reference)
        return;
    runner_close(&reference->runner);
    preview_free(&reference->preview);
    sample_slots_free(&reference->recorded);
    arena_free(&reference->arena);
    memory_free(reference);
}

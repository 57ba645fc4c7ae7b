#include "compare/reference.h"

#include "compare/running/optimizer_check.h"
#include "compare/variety.h"

static Status keep_sample(ReferenceSample *sample, Arena *arena, const Reference *reference,
                          RunPair *pair, bool is_whole, Error *error)
{
    Reading reading;
    TRY(reading_make(&reading, &pair->scratch, &reference->layout, &pair->runs[REFERENCE], NULL,
                     error));
    TRY(reference_outputs_keep(&sample->outputs, arena, &reading, is_whole, error));
    sample->hash = tensors_hash(&pair->runs[REFERENCE].outputs);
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

static Status record(Reference *reference, const RunSetup *setup, Error *error)
{
    Status status = for_each_pair(setup, &reference->runner, NULL, record_sample, reference, error);
    runner_close(&reference->runner);
    preview_free(&reference->preview);
    return status;
}

static Status fill(Reference *reference, const RunSetup *setup, const Model *model,
                   const Model *repaired, Error *error)
{
    TRY(runner_open_faithful(&reference->runner, &reference->preview, &reference->is_unoptimized,
                             setup, model, error));
    TRY(runner_is_random(&reference->is_random, &reference->runner, setup, error));
    TRY(claims_find(&reference->claims, &reference->layout, &reference->arena,
                    setup_judged_model(setup, repaired ? repaired : model),
                    reference->runner.previewed, setup->scoring.metric, error));
    if (!repaired)
        return STATUS_OK;
    TRY(sample_slots_new(&reference->recorded, setup, sizeof(ReferenceSample), error));
    return record(reference, setup, error);
}

/* Without `repaired`, nothing is recorded. */
Status reference_record_as(Reference **reference, const RunSetup *setup, const Model *model,
                           const Model *repaired, Error *error)
{
    *reference = memory_new(1, sizeof **reference);
    if (!*reference)
        return fail_memory(error);
    Status status = fill(*reference, setup, model, repaired, error);
    if (status != STATUS_OK) {
        reference_free(*reference);
        *reference = NULL;
    }
    return status;
}

Status reference_open(Reference **reference, const RunSetup *setup, const Model *model,
                      Error *error)
{
    return reference_record_as(reference, setup, model, NULL, error);
}

Status reference_record(Reference **reference, const RunSetup *setup, const Model *model,
                        Error *error)
{
    return reference_record_as(reference, setup, model, model, error);
}

Status reference_extend(Reference *reference, const RunSetup *setup, const Model *model,
                        Error *error)
{
    RunSetup as_before = *setup;
    as_before.optimization = reference->is_unoptimized ? OPTIMIZE_NONE : OPTIMIZE_ALL;
    TRY(runner_open(&reference->runner, &as_before, model, error));
    return record(reference, setup, error);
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

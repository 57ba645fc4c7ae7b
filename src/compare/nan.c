#include "compare/nan.h"

#include "base/printable.h"
#include "debug/origin.h"

/* A few that both models share may be padding. */
static uint64_t telling_nans(const TensorError *sample, const TensorError *sum, size_t side)
{
    if (side == CANDIDATE)
        return sample->new_nans;
    return sample->lost_nans + (2 * sum->both_nan >= sum->count ? sample->both_nan : 0);
}

static NanSighting first_sighting(const Fidelity *fidelity, SampleResultList results, size_t side)
{
    for (size_t k = 0; k < fidelity->parts.count; k++) {
        const PartError *part = &fidelity->parts.items[k];
        for (size_t i = 0; i < results.count; i++)
            if (telling_nans(&results.items[i]->parts[k], &part->error, side) > 0)
                return (NanSighting){part->output, side, .sample = results.items[i]->sample};
    }
    return (NanSighting){0};
}

void nan_find(Fidelity *fidelity, Arena *arena, SampleResultList results)
{
    /* Calibration on NaN can spread it, so the original's is the cause where both have some. */
    fidelity->nan = first_sighting(fidelity, results, REFERENCE);
    if (!fidelity->nan.output)
        fidelity->nan = first_sighting(fidelity, results, CANDIDATE);
    for (size_t k = 0; !fidelity->nan.output && k < fidelity->parts.count; k++) {
        const PartError *part = &fidelity->parts.items[k];
        if (part->error.both_nan == 0)
            continue;
        double share = (double)part->error.both_nan / (double)part->error.count;
        VECTOR_PUSH(arena, &fidelity->notes,
                    arena_printf(arena, "%.2g%% of output '%s' is NaN in both models", 100 * share,
                                 printable(arena, part->output)));
        return;
    }
}

Status nan_trace(NanSighting *nan, Arena *arena, const RunSetup *setup, const Model *reference,
                 const Model *candidate, Error *error)
{
    if (!nan->output)
        return STATUS_OK;
    Runner feeder = {.model = nan->side == REFERENCE ? reference : candidate,
                     .other_form = setup->other_form};
    Arena scratch = {0};
    Sample sample;
    TensorList inputs;
    Status status = dataset_load(&sample, &scratch, setup->samples.dataset, nan->sample, error);
    bool is_loaded = status == STATUS_OK && !sample.is_skipped;
    if (is_loaded)
        status = runner_feed(&inputs, &scratch, &feeder, &sample, error);
    if (is_loaded && status == STATUS_OK)
        status =
            non_finite_origin(&nan->origin, arena, setup->runtime, feeder.model, &inputs, error);
    arena_free(&scratch);
    return status;
}

#include "compare/nan.h"

#include "base/printable.h"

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

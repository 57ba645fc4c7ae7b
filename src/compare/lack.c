#include "compare/lack.h"

#include "base/printable.h"
#include "compare/nan.h"

#define REAL_SAMPLES "give --data with varied samples like those that the model will meet"
#define PREPROCESSING "check the preprocessing (--preset, --scale, --mean, --std, --channels), and "

static Lack lack_in_samples(Arena *arena, SampleResultList results)
{
    bool are_blank = results.count > 0, are_alike = results.count > 1;
    for (size_t i = 0; i < results.count; i++) {
        are_blank &= results.items[i]->traits->is_blank;
        are_alike =
            are_alike && samples_are_alike(results.items[0]->traits, results.items[i]->traits);
    }
    if (are_blank)
        return (Lack){"the samples are blank", REAL_SAMPLES};
    if (are_alike)
        return (Lack){arena_printf(arena, "the %zu samples are all alike", results.count),
                      REAL_SAMPLES};
    return (Lack){0};
}

static Lack lack_of_score(Arena *arena, const Claim *claim, const Score *score,
                          SampleResultList results, bool are_images)
{
    const char *name = printable(arena, score->outputs.count > 0 ? score->outputs.items[0] : "");
    const char *advice =
        are_images ? PREPROCESSING "give samples that the model responds to" : REAL_SAMPLES;
    if (claim->metric->lack)
        return (Lack){
            arena_printf(arena, "the original model %s on these samples", claim->metric->lack),
            advice};
    for (size_t k = 0; k < claim->layout->parts.count; k++)
        for (size_t i = 0;
             claim_has_output(claim, claim->layout->parts.items[k].output) && i < results.count;
             i++)
            if (results.items[i]->parts[k].tensors > 0)
                return (Lack){
                    arena_printf(arena, "output '%s' is %s on every sample", name,
                                 results.items[i]->parts[k].count > 0 ? "not finite" : "empty"),
                    advice};
    return (Lack){arena_printf(arena, "output '%s' holds no numbers, and was not compared", name),
                  "cut the model before that output with onnx-prune --to, and measure that part"};
}

/* A detector's objects are evidence by themselves. */
static bool ignores_samples(const Reference *reference, SampleResultList results)
{
    bool is_same = results.count > 1 && !head_detects(&reference->layout.head);
    for (size_t i = 1; is_same && i < results.count; i++)
        is_same = results.items[i]->outputs_hash == results.items[0]->outputs_hash;
    return is_same;
}

void lack_find(Fidelity *fidelity, Arena *arena, const Reference *reference,
               SampleResultList results, bool are_images)
{
    nan_find(fidelity, arena, results);
    fidelity->lack = lack_in_samples(arena, results);
    if (!fidelity->lack.reason && reference->is_random)
        fidelity->lack = (Lack){
            "the original model draws random numbers, so it differs from itself",
            "give samples that set its noise to 0, or cut it before the draw with onnx-prune --to"};
    fidelity->is_baseless =
        fidelity->lack.reason || (fidelity->nan.output && fidelity->nan.side == REFERENCE);
    for (size_t k = 0; !fidelity->lack.reason && k < fidelity->scores.count; k++) {
        const Claim *claim = reference->claims.items[k];
        if (fidelity->scores.items[k].total.evidence == 0 && !claim->needs_no_evidence)
            fidelity->lack =
                lack_of_score(arena, claim, &fidelity->scores.items[k], results, are_images);
    }
    if (!fidelity->lack.reason && fidelity->scores.count == 0)
        fidelity->lack = (Lack){"the model has no outputs", "name some with onnx-prune --to"};
    if (!fidelity->lack.reason && ignores_samples(reference, results))
        fidelity->lack =
            (Lack){"the original model gives the same outputs on every sample",
                   are_images ? PREPROCESSING "that the model reads its input" : REAL_SAMPLES};
}

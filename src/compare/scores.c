#include "compare/scores.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "base/sort.h"

/* Many samples vary little, so fewer draws place the ends well enough. */
enum { MOST_DRAWS = 200, LEAST_DRAWS = 40, MOST_DRAWN_SAMPLES = 8000, TAILS = 40 };

static bool has_new_nan(const Claim *claim, SampleResultList results)
{
    for (size_t k = 0; k < claim->layout->parts.count; k++)
        for (size_t i = 0;
             claim_has_output(claim, claim->layout->parts.items[k].output) && i < results.count;
             i++)
            if (results.items[i]->parts[k].new_nans > 0)
                return true;
    return false;
}

/* Without evidence of its own kind, the tensor error still gives a figure to show. */
static Total total_of(Arena *arena, const ClaimList *claims, size_t index, SampleResultList results)
{
    const Claim *claim = claims->items[index];
    Arena scratch = {0};
    Compared *samples = ARENA_ARRAY(&scratch, Compared, results.count);
    Total total = {0};
    for (size_t i = 0; samples && i < results.count; i++)
        samples[i] = (Compared){results.items[i]->by_claim[index], results.items[i]->parts};
    if (samples)
        total = claim->metric->total(&scratch, claim, samples, results.count);
    if (samples && total.evidence == 0) {
        Total plain = total_of_parts(claim, samples, results.count);
        total.value = plain.evidence > 0 || claim->needs_no_evidence ? plain.value : NAN;
        total.loss = plain.loss;
    }
    if (has_new_nan(claim, results))
        total = (Total){.loss = total.loss + 1, .evidence = MAX(total.evidence, 1)};
    arena->failed |= scratch.failed;
    arena_free(&scratch);
    return total;
}

void scores_sum(Fidelity *fidelity, Arena *arena, const ClaimList *claims, SampleResultList results)
{
    fidelity->metric = &metric_tensor;
    fidelity->kind = metric_tensor.kind;
    fidelity->value = NAN;
    for (size_t k = 0; k < claims->count; k++) {
        const Claim *claim = claims->items[k];
        Score score = {claim->metric, .total = total_of(arena, claims, k, results)};
        for (size_t i = 0; i < claim->outputs.count; i++)
            VECTOR_PUSH(
                arena, &score.outputs,
                arena_strdup(arena, claim->layout->outputs.items[claim->outputs.items[i]].name));
        if (score.total.doubt)
            score.total.doubt = arena_strdup(arena, score.total.doubt);
        if (k == 0 && score.total.evidence > 0)
            fidelity->kind = claim->metric->kind;
        if (!isnan(score.total.value) && !(score.total.value >= fidelity->value)) {
            fidelity->value = score.total.value;
            fidelity->evidence = score.total.evidence;
            fidelity->metric = score.total.evidence > 0 ? claim->metric : &metric_tensor;
        }
        fidelity->loss += score.total.loss;
        score.total.value = fmax(score.total.value, 0);
        VECTOR_PUSH(arena, &fidelity->scores, score);
    }
    fidelity->low = fidelity->high = fidelity->value = fmax(fidelity->value, 0);
}

/* NaN if these samples hold no evidence. */
static double worst_of(Arena *arena, const ClaimList *claims, SampleResultList results)
{
    double worst = NAN;
    for (size_t k = 0; k < claims->count; k++) {
        Total total = total_of(arena, claims, k, results);
        if (total.evidence > 0)
            worst = fmin(worst, total.value);
    }
    return worst;
}

void scores_resample(Fidelity *fidelity, Arena *arena, const ClaimList *claims,
                     SampleResultList results)
{
    SampleResultList drawn = {ARENA_ARRAY(arena, const SampleResult *, results.count),
                              results.count, results.count};
    double values[MOST_DRAWS];
    size_t count = 0,
           draws = MAX(MIN(MOST_DRAWN_SAMPLES / MAX(results.count, 1), MOST_DRAWS), LEAST_DRAWS);
    Random random = {0};
    for (size_t draw = 0; drawn.items && results.count > 1 && draw < draws; draw++) {
        for (size_t i = 0; i < results.count; i++)
            drawn.items[i] = results.items[random_bits(&random) % results.count];
        values[count] = worst_of(arena, claims, drawn);
        count += !isnan(values[count]);
    }
    sort_reals(values, count);
    fidelity->low = count > 0 ? fmin(values[count / TAILS], fidelity->value) : 0;
    fidelity->high = count > 0 ? fmax(values[count - 1 - count / TAILS], fidelity->value) : 1;
    /* No draw shows an error that no sample had: after n right answers, 3 in n may yet be wrong. */
    for (size_t k = 0; k < fidelity->scores.count; k++) {
        const Score *score = &fidelity->scores.items[k];
        double answers = (double)score->total.evidence;
        if (answers > 0 && !score->metric->is_continuous)
            fidelity->low = fmin(fidelity->low, answers / (answers + 3));
    }
}

void scores_by_sample(Fidelity *fidelity, Arena *arena, const ClaimList *claims,
                      SampleResultList results)
{
    for (size_t i = 0; i < results.count; i++) {
        double value = worst_of(arena, claims, (SampleResultList){&results.items[i], 1, 1});
        if (!isnan(value))
            VECTOR_PUSH(arena, &fidelity->by_sample,
                        (SampleScore){results.items[i]->sample,
                                      arena_strdup(arena, results.items[i]->name), value});
    }
}

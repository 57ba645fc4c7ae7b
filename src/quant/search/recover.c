#include "quant/search/recover.h"

#include <math.h>
#include <stdlib.h>

enum { PROBE_SAMPLES = 4, FIRST_RANGES = 12, MOST_RANKING_CANDIDATES = 36 };

#define CLEAR_GAIN 0.02

/* Neighbouring layers, and the loss when only they are quantized. */
typedef struct {
    size_t first, count;
    double harm;
} LayerRange;

typedef struct {
    const Recovery *recovery;
    const PreparedModel *prepared;
    Arena arena;
    NodeList layers;       /* that may be spared */
    size_t most;           /* of them at once */
    NodePrecision *limits; /* by node id */
    Evaluator prober;
    LayerRange ranges[MOST_RANKING_CANDIDATES];
    size_t range_count, candidates, tries;
    size_t probes[PROBE_SAMPLES];
} Search;

static void spare(Search *search, size_t first, size_t count, bool is_spared)
{
    for (size_t i = first; i < first + count; i++)
        search->limits[search->layers.items[i]->id] =
            is_spared ? PRECISION_FLOAT : PRECISION_STATIC;
}

static Status try_spared(Candidate *candidate, Arena *arena, Search *search,
                         const Evaluator *evaluator, Error *error)
{
    Evaluator quiet = *evaluator;
    quiet.setup.workers.progress = NULL;
    TRY(candidate_make(candidate, search->prepared, search->limits, error));
    return candidate_measure(candidate, arena, &quiet, error);
}

static Status measure_harm(LayerRange *range, Search *search, Error *error)
{
    progress_report(search->recovery->evaluator->setup.workers.progress, "ranking layers",
                    search->candidates++, MOST_RANKING_CANDIDATES);
    spare(search, 0, search->layers.count, true);
    spare(search, range->first, range->count, false);
    Candidate candidate;
    Status status = try_spared(&candidate, &search->arena, search, &search->prober, error);
    range->harm = isnan(candidate.fidelity.loss) ? INFINITY : candidate.fidelity.loss;
    candidate_free(&candidate);
    return status;
}

static LayerRange *worst_divisible(Search *search)
{
    LayerRange *worst = NULL;
    for (size_t i = 0; i < search->range_count; i++) {
        LayerRange *range = &search->ranges[i];
        if (range->count > 1 && (!worst || range->harm > worst->harm))
            worst = range;
    }
    return worst;
}

static int by_harm_of_each(const void *left, const void *right)
{
    const LayerRange *a = left, *b = right;
    double first = a->harm / (double)a->count, second = b->harm / (double)b->count;
    if (first != second)
        return first > second ? -1 : 1;
    return a->first < b->first ? -1 : 1;
}

/* Halves the worst range again and again, so the candidates go where the harm is. */
static Status rank_layers(Search *search, Error *error)
{
    size_t total = search->layers.count;
    search->range_count = MIN(total, FIRST_RANGES);
    for (size_t i = 0; i < search->range_count; i++) {
        size_t first = i * total / search->range_count;
        search->ranges[i] = (LayerRange){first, (i + 1) * total / search->range_count - first, 0};
        TRY(measure_harm(&search->ranges[i], search, error));
    }
    while (search->candidates + 2 <= MOST_RANKING_CANDIDATES) {
        LayerRange *left = worst_divisible(search);
        if (!left)
            break;
        LayerRange *right = &search->ranges[search->range_count++];
        *right = (LayerRange){left->first + left->count / 2, left->count - left->count / 2, 0};
        left->count /= 2;
        TRY(measure_harm(left, search, error));
        TRY(measure_harm(right, search, error));
    }
    qsort(search->ranges, search->range_count, sizeof(LayerRange), by_harm_of_each);
    return STATUS_OK;
}

/* Takes the candidate that spares the `count` worst layers if it passes, or is clearly better. */
static Status try_count(bool *passes, Candidate *best, size_t *spared, Search *search, size_t count,
                        Error *error)
{
    const Recovery *recovery = search->recovery;
    progress_report(recovery->evaluator->setup.workers.progress, "returning layers to float",
                    search->tries++, 2 * (size_t)log2((double)search->most) + 3);
    spare(search, 0, search->layers.count, false);
    for (size_t i = 0, left = count; left > 0; i++) {
        size_t taken = MIN(left, search->ranges[i].count);
        spare(search, search->ranges[i].first, taken, true);
        left -= taken;
    }
    Candidate candidate;
    Status status = try_spared(&candidate, recovery->arena, search, recovery->evaluator, error);
    if (status == STATUS_OK)
        status = trade_add(recovery->trade, recovery->arena, &candidate, error);
    *passes = candidate.fidelity.value >= recovery->bar;
    if (status == STATUS_OK &&
        (*passes || candidate.fidelity.value > best->fidelity.value + CLEAR_GAIN)) {
        Candidate former = *best;
        *best = candidate;
        *spared = count;
        candidate = former;
    }
    candidate_free(&candidate);
    return status;
}

static Status find_fewest(Candidate *best, size_t *spared, Search *search, Error *error)
{
    size_t too_few = 0, enough = 0;
    while (enough ? too_few + 1 < enough : too_few < search->most) {
        size_t count = enough ? (too_few + enough) / 2 : MIN(MAX(2 * too_few, 1), search->most);
        bool passes;
        TRY(try_count(&passes, best, spared, search, count, error));
        if (passes)
            enough = count;
        else
            too_few = count;
    }
    return STATUS_OK;
}

static Status run_search(Candidate *best, size_t *spared, Search *search, Error *error)
{
    NodeList all = candidate_layers(&search->arena, best);
    for (size_t i = 0; i < all.count; i++)
        if (!notes_of(search->prepared, all.items[i])->is_forced)
            VECTOR_PUSH(&search->arena, &search->layers, all.items[i]);
    search->limits =
        ARENA_ARRAY(&search->arena, NodePrecision, search->prepared->model->nodes.count);
    TRY(arena_status(&search->arena, error));
    for (size_t id = 0; id < search->prepared->model->nodes.count; id++)
        search->limits[id] = PRECISION_STATIC;
    /* A model with no integer layer left would be no answer. */
    if (all.count < 2 || search->layers.count == 0)
        return STATUS_OK;
    search->most = MIN(search->layers.count, all.count - 1);
    search->prober = *search->recovery->evaluator;
    search->prober.setup.samples =
        sample_set_thin(search->probes, PROBE_SAMPLES, &search->recovery->evaluator->setup.samples);
    TRY(rank_layers(search, error));
    return find_fewest(best, spared, search, error);
}

Status recover(Candidate *best, size_t *spared, const Recovery *recovery, Error *error)
{
    Search search = {.recovery = recovery, .prepared = best->recipe.prepared};
    *spared = 0;
    Status status = run_search(best, spared, &search, error);
    progress_report(recovery->evaluator->setup.workers.progress, "returning layers to float", 1, 1);
    arena_free(&search.arena);
    return status;
}

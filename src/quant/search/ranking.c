#include "quant/search/ranking.h"

#include <math.h>
#include <stdlib.h>

enum { PROBE_SAMPLES = 4, FIRST_RANGES = 12, MOST_CANDIDATES = 36 };

/* Neighbouring layers, and the loss when only they are quantized. */
typedef struct {
    size_t first, count;
    double harm;
} LayerRange;

typedef struct {
    Arena arena;
    const NodeList *layers;
    const Recipe *recipe; /* of the first candidate */
    PreparedModel prepared;
    NodePrecision *limits; /* by node id */
    Evaluator prober;
    const Progress *progress;
    LayerRange ranges[MOST_CANDIDATES];
    size_t range_count, candidates;
} Ranking;

static Status measure_harm(LayerRange *range, Ranking *ranking, Error *error)
{
    progress_report(ranking->progress, "ranking layers", ranking->candidates++, MOST_CANDIDATES);
    for (size_t i = 0; i < ranking->layers->count; i++) {
        const Node *layer = ranking->layers->items[i];
        NodePrecision own = node_choice(ranking->recipe, layer)->precision;
        bool is_inside = i >= range->first && i < range->first + range->count;
        ranking->limits[layer->id] = !is_inside              ? PRECISION_FLOAT
                                     : own == PRECISION_HALF ? NO_LIMIT
                                                             : own;
    }
    Candidate candidate;
    Status status = candidate_make(&candidate, &ranking->prepared, ranking->limits, error);
    if (status == STATUS_OK)
        status = candidate_measure(&candidate, &ranking->arena, &ranking->prober, error);
    range->harm = isnan(candidate.fidelity.loss) ? INFINITY : candidate.fidelity.loss;
    candidate_free(&candidate);
    return status;
}

static LayerRange *worst_divisible(Ranking *ranking)
{
    LayerRange *worst = NULL;
    for (size_t i = 0; i < ranking->range_count; i++) {
        LayerRange *range = &ranking->ranges[i];
        if (range->count > 1 && (!worst || range->harm > worst->harm))
            worst = range;
    }
    return worst;
}

/* Halves the worst range again and again, so the candidates go where the harm is. */
static Status measure_ranges(Ranking *ranking, Error *error)
{
    size_t total = ranking->layers->count;
    ranking->range_count = MIN(total, FIRST_RANGES);
    for (size_t i = 0; i < ranking->range_count; i++) {
        size_t first = i * total / ranking->range_count;
        ranking->ranges[i] = (LayerRange){first, (i + 1) * total / ranking->range_count - first, 0};
        TRY(measure_harm(&ranking->ranges[i], ranking, error));
    }
    LayerRange *left;
    while (ranking->candidates + 2 <= MOST_CANDIDATES && (left = worst_divisible(ranking))) {
        LayerRange *right = &ranking->ranges[ranking->range_count++];
        *right = (LayerRange){left->first + left->count / 2, left->count - left->count / 2, 0};
        left->count /= 2;
        TRY(measure_harm(left, ranking, error));
        TRY(measure_harm(right, ranking, error));
    }
    return STATUS_OK;
}

static int by_harm_of_each(const void *left, const void *right)
{
    const LayerRange *a = left, *b = right;
    double first = a->harm / (double)a->count, second = b->harm / (double)b->count;
    if (first != second)
        return first > second ? -1 : 1;
    return a->first < b->first ? -1 : 1;
}

static Status sort_layers(NodeList *layers, Ranking *ranking, Error *error)
{
    Node **sorted = ARENA_ARRAY(&ranking->arena, Node *, layers->count), **next = sorted;
    if (!ranking->limits || !sorted)
        return fail_memory(error);
    TRY(measure_ranges(ranking, error));
    qsort(ranking->ranges, ranking->range_count, sizeof(LayerRange), by_harm_of_each);
    for (size_t i = 0; i < ranking->range_count; i++)
        for (size_t k = 0; k < ranking->ranges[i].count; k++)
            *next++ = layers->items[ranking->ranges[i].first + k];
    memcpy(layers->items, sorted, layers->count * sizeof(Node *));
    return STATUS_OK;
}

Status rank_layers(NodeList *layers, const Candidate *first, const Evaluator *evaluator,
                   Error *error)
{
    Ranking ranking = {.layers = layers,
                       .recipe = &first->recipe,
                       .prepared = *first->recipe.prepared,
                       .prober = *evaluator,
                       .progress = evaluator->setup.workers.progress};
    /* A few layers alone seldom repay their borders, but they must stay as they were. */
    QuantOptions options = *first->recipe.options;
    options.skipped_steps |= STEP_CHOOSE_FORMS;
    ranking.prepared.options = &options;

    ranking.limits = candidate_limits(&ranking.arena, first);
    size_t probes[PROBE_SAMPLES];
    ranking.prober.setup.samples =
        sample_set_thin(probes, PROBE_SAMPLES, &evaluator->setup.samples);
    ranking.prober.setup.workers.progress = NULL;
    Status status = sort_layers(layers, &ranking, error);
    arena_free(&ranking.arena);
    return status;
}

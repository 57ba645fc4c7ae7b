#include "quant/search/recover.h"

#include <math.h>

#include "ir/opsets.h"
#include "ir/query.h"
#include "quant/forms/dynamic.h"
#include "quant/search/ranking.h"

/* For each precision that the spared layers are offered. */
enum { MOST_OFFERS = 10 };

#define CLEAR_GAIN 0.02

/* Neighbours in the ranking. */
typedef struct {
    size_t first, count;
} Span;

typedef struct {
    const Recovery *recovery;
    const PreparedModel *prepared;
    Candidate *best;
    bool is_replaced;
    Arena arena;
    NodeList layers;      /* that may be spared, the most harmful first */
    size_t most;          /* of them at once */
    NodePrecision *first; /* by node id, as are these: its precision when the search began */
    NodePrecision *kept;  /* the limits of an earlier search, which stay */
    NodePrecision *offered;
    double goal;
    size_t tries, most_tries;
} Search;

static const char stage[] = "sparing layers";

/* Whether that precision lies between float and what the layer had, and its target can run it. */
static bool can_take(const Search *search, const Node *layer, NodePrecision limit)
{
    if (limit == PRECISION_FLOAT || limit == NO_LIMIT)
        return true;
    const PreparedModel *prepared = search->prepared;
    NodeKind kind = notes_of(prepared, layer)->kind;
    if (limit >= search->first[layer->id] || !prepared->options->target->has_mlas_kernels ||
        kind == KIND_PRODUCT)
        return false;
    /* A ConvInteger is slower than float. */
    return limit == PRECISION_WEIGHTS ||
           (!node_is(layer, "Conv") && model_opset(prepared->model, "") >= PER_CHANNEL_OPSET &&
            !dynamic_form.refuses(&search->best->recipe, layer));
}

static bool is_clear_gain(const Search *search, double fidelity)
{
    double best = search->best->fidelity.value, minimum = search->recovery->minimum;
    return fidelity > best + CLEAR_GAIN || (best < minimum && fidelity >= minimum);
}

/* Takes the offer's candidate if it passes, or is clearly better than a best that does not. */
static Status try_limits(bool *passes, Search *search, Error *error)
{
    const Recovery *recovery = search->recovery;
    Evaluator quiet = *recovery->evaluator;
    progress_report(quiet.setup.workers.progress, stage, search->tries++, search->most_tries);
    quiet.setup.workers.progress = NULL;
    for (size_t id = 0; id < search->prepared->model->nodes.count; id++)
        search->offered[id] = MIN(search->offered[id], search->kept[id]);
    Candidate candidate;
    Status status = candidate_make(&candidate, search->prepared, search->offered, error);
    if (status == STATUS_OK)
        status = candidate_measure(&candidate, recovery->arena, &quiet, error);
    if (status == STATUS_OK)
        status = trade_add(recovery->trade, recovery->arena, &candidate, error);
    *passes = candidate.fidelity.value >= search->goal;
    if (status == STATUS_OK && (*passes || is_clear_gain(search, candidate.fidelity.value))) {
        Candidate former = *search->best;
        *search->best = candidate;
        candidate = former;
        search->is_replaced = true;
    }
    candidate_free(&candidate);
    return status;
}

/* Gives the `count` worst layers that limit, or float where they cannot take it. */
static Status try_worst(bool *passes, Search *search, size_t count, NodePrecision limit,
                        Error *error)
{
    for (size_t i = 0; i < search->layers.count; i++) {
        const Node *layer = search->layers.items[i];
        search->offered[layer->id] = i >= count                       ? NO_LIMIT
                                     : can_take(search, layer, limit) ? limit
                                                                      : PRECISION_FLOAT;
    }
    return try_limits(passes, search, error);
}

/* How many of the worst must be float; 0 when no number is enough. */
static Status count_worst(size_t *enough, Search *search, Error *error)
{
    size_t too_few = 0;
    *enough = 0;
    while (*enough ? too_few + 1 < *enough : too_few < search->most) {
        size_t count = *enough ? (too_few + *enough) / 2 : MIN(MAX(2 * too_few, 1), search->most);
        bool passes;
        TRY(try_worst(&passes, search, count, PRECISION_FLOAT, error));
        *(passes ? enough : &too_few) = count;
    }
    return STATUS_OK;
}

static bool any_can_round_weights(const Search *search, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (can_take(search, search->layers.items[i], PRECISION_WEIGHTS))
            return true;
    return false;
}

/* Rounded weights keep the file small, which is worth a few more layers off the integer kernels. */
static Status round_weights_of_worst(size_t *count, Search *search, Error *error)
{
    if (!any_can_round_weights(search, *count))
        return STATUS_OK;
    size_t more = MIN(*count + (*count + 1) / 2, search->most);
    bool passes;
    TRY(try_worst(&passes, search, *count, PRECISION_WEIGHTS, error));
    if (passes || more == *count)
        return STATUS_OK;
    TRY(try_worst(&passes, search, more, PRECISION_WEIGHTS, error));
    *count = passes ? more : *count;
    return STATUS_OK;
}

/* Starts an offer from the best. Returns how many of the span's layers it changes. */
static size_t offer(Search *search, Span span, NodePrecision limit)
{
    size_t changed = 0;
    memcpy(search->offered, search->best->recipe.limits,
           search->prepared->model->nodes.count * sizeof *search->offered);
    for (size_t i = span.first; i < span.first + span.count; i++) {
        const Node *layer = search->layers.items[i];
        if (search->offered[layer->id] < limit && can_take(search, layer, limit)) {
            search->offered[layer->id] = limit;
            changed++;
        }
    }
    return changed;
}

/*
 * The ranking is rough, so some spared layers do not need what they got. They are offered a coarser
 * limit: all together, and then in ever smaller halves, the less harmful one first.
 */
static Status coarsen(Search *search, size_t spared, NodePrecision limit, Error *error)
{
    Span queue[2 * MOST_OFFERS + 1] = {{0, spared}};
    size_t end = 1;
    for (size_t next = 0, offers = 0; next < end && offers < MOST_OFFERS; next++) {
        Span span = queue[next];
        size_t changed = offer(search, span, limit), half = span.count / 2;
        bool passes = false;
        if (changed == 0)
            continue;
        /* Sparing none of them is known to fail. */
        if (limit != NO_LIMIT || span.count < spared)
            TRY(try_limits(&passes, search, error));
        offers++;
        if (!passes && changed > 1) {
            queue[end++] = (Span){span.first + half, span.count - half};
            queue[end++] = (Span){span.first, half};
        }
    }
    return STATUS_OK;
}

static Status open_search(Search *search, Error *error)
{
    NodeList all = candidate_layers(&search->arena, search->best);
    search->first = candidate_limits(&search->arena, search->best);
    search->kept = candidate_limits(&search->arena, search->best);
    search->offered = candidate_limits(&search->arena, search->best);
    TRY(arena_status(&search->arena, error));
    for (size_t i = 0; i < all.count; i++) {
        Node *layer = all.items[i];
        search->first[layer->id] = node_choice(&search->best->recipe, layer)->precision;
        if (!notes_of(search->prepared, layer)->is_forced)
            VECTOR_PUSH(&search->arena, &search->layers, layer);
    }
    /* One stays as it is, since the float model would be no answer. */
    search->most = MIN(search->layers.count, MAX(all.count, 1) - 1);
    return arena_status(&search->arena, error);
}

/*
 * The last resort: with no layer on integer kernels, the file is still smaller. Layers that had
 * only integer weights from the start lose those if it is not enough.
 */
static Status round_weights_of_all(Search *search, Error *error)
{
    double minimum = search->recovery->minimum;
    size_t count = search->layers.count;
    if (search->best->fidelity.value >= minimum || !any_can_round_weights(search, count))
        return STATUS_OK;
    bool passes, has_more_to_give = false;
    for (size_t i = 0; i < count; i++) {
        const Node *layer = search->layers.items[i];
        bool was_rounded = search->first[layer->id] == PRECISION_WEIGHTS;
        bool is_rounded = was_rounded || can_take(search, layer, PRECISION_WEIGHTS);
        search->offered[layer->id] = is_rounded ? PRECISION_WEIGHTS : PRECISION_FLOAT;
        has_more_to_give |= was_rounded;
    }
    TRY(try_limits(&passes, search, error));
    if (search->best->fidelity.value >= minimum || !has_more_to_give)
        return STATUS_OK;
    return try_worst(&passes, search, count, PRECISION_WEIGHTS, error);
}

static Status run_search(Search *search, Error *error)
{
    static const NodePrecision coarser[] = {PRECISION_WEIGHTS, NO_LIMIT, PRECISION_DYNAMIC};
    TRY(open_search(search, error));
    search->most_tries =
        2 * ((size_t)log2((double)MAX(search->most, 1)) + 3) + COUNT_OF(coarser) * MOST_OFFERS;
    if (search->most > 0)
        TRY(rank_layers(&search->layers, search->best, search->recovery->evaluator, error));
    double first_fidelity = search->best->fidelity.value;
    size_t count;
    TRY(count_worst(&count, search, error));
    if (count == 0)
        return round_weights_of_all(search, error);
    /* Weights err alike on all samples, and these cannot tell which ranges the others pass. */
    if (search->recovery->suspects_ranges)
        search->goal = first_fidelity;
    TRY(round_weights_of_worst(&count, search, error));
    for (size_t i = 0; i < COUNT_OF(coarser) && !search->recovery->suspects_ranges; i++)
        TRY(coarsen(search, count, coarser[i], error));
    return STATUS_OK;
}

Status recover(Recovered *outcome, Candidate *best, const Recovery *recovery, Error *error)
{
    Search search = {.recovery = recovery,
                     .prepared = best->recipe.prepared,
                     .best = best,
                     .goal = recovery->goal};
    Status status = run_search(&search, error);
    *outcome = (Recovered){.is_replaced = search.is_replaced};
    for (size_t id = 0; best->recipe.limits && id < search.prepared->model->nodes.count; id++)
        outcome->spared += best->recipe.limits[id] != NO_LIMIT;
    progress_report(recovery->evaluator->setup.workers.progress, stage, 1, 1);
    arena_free(&search.arena);
    return status;
}

#include "quant/search/recover.h"

#include <math.h>
#include <stdlib.h>

enum { PROBE_SAMPLES = 4, FIRST_STRETCHES = 12, MOST_RANKING_TRIALS = 36 };

#define CLEAR_GAIN 0.02

/* Neighbouring layers, and the loss when only they are quantized. */
typedef struct {
    size_t first, count;
    double harm;
} Stretch;

typedef struct {
    const Recovery *recovery;
    const Subject *subject;
    Arena arena;
    NodeList layers; /* that may be spared */
    size_t most;     /* of them at once */
    bool *spared;    /* by node id */
    Judge prober;
    Stretch stretches[MOST_RANKING_TRIALS];
    size_t stretch_count, trials;
} Search;

static void spare(Search *search, size_t first, size_t count, bool is_spared)
{
    for (size_t i = first; i < first + count; i++)
        search->spared[search->layers.items[i]->id] = is_spared;
}

static Status try_spared(Trial *trial, Arena *arena, Search *search, const Judge *judge,
                         Error *error)
{
    Judge quiet = *judge;
    quiet.bench.workers.progress = NULL;
    TRY(trial_make(trial, search->subject, search->spared, error));
    return trial_measure(trial, arena, &quiet, error);
}

static Status measure_harm(Stretch *stretch, Search *search, Error *error)
{
    progress_report(search->recovery->judge->bench.workers.progress, "ranking layers",
                    search->trials++, MOST_RANKING_TRIALS);
    spare(search, 0, search->layers.count, true);
    spare(search, stretch->first, stretch->count, false);
    Trial trial;
    Status status = try_spared(&trial, &search->arena, search, &search->prober, error);
    stretch->harm = isnan(trial.fidelity.loss) ? INFINITY : trial.fidelity.loss;
    trial_free(&trial);
    return status;
}

static Stretch *worst_divisible(Search *search)
{
    Stretch *worst = NULL;
    for (size_t i = 0; i < search->stretch_count; i++) {
        Stretch *stretch = &search->stretches[i];
        if (stretch->count > 1 && (!worst || stretch->harm > worst->harm))
            worst = stretch;
    }
    return worst;
}

static int by_harm_of_each(const void *left, const void *right)
{
    const Stretch *a = left, *b = right;
    double first = a->harm / (double)a->count, second = b->harm / (double)b->count;
    if (first != second)
        return first > second ? -1 : 1;
    return a->first < b->first ? -1 : 1;
}

/* Halves the worst stretch again and again, so the trials go where the harm is. */
static Status rank_layers(Search *search, Error *error)
{
    size_t total = search->layers.count;
    search->stretch_count = MIN(total, FIRST_STRETCHES);
    for (size_t i = 0; i < search->stretch_count; i++) {
        size_t first = i * total / search->stretch_count;
        search->stretches[i] = (Stretch){first, (i + 1) * total / search->stretch_count - first, 0};
        TRY(measure_harm(&search->stretches[i], search, error));
    }
    while (search->trials + 2 <= MOST_RANKING_TRIALS) {
        Stretch *left = worst_divisible(search);
        if (!left)
            break;
        Stretch *right = &search->stretches[search->stretch_count++];
        *right = (Stretch){left->first + left->count / 2, left->count - left->count / 2, 0};
        left->count /= 2;
        TRY(measure_harm(left, search, error));
        TRY(measure_harm(right, search, error));
    }
    qsort(search->stretches, search->stretch_count, sizeof(Stretch), by_harm_of_each);
    return STATUS_OK;
}

/* Takes the trial that spares the `count` worst layers if it passes, or is clearly better. */
static Status try_count(bool *passes, Trial *best, size_t *spared, Search *search, size_t count,
                        Error *error)
{
    const Recovery *recovery = search->recovery;
    progress_report(recovery->judge->bench.workers.progress, "returning layers to float", count,
                    search->layers.count + 1);
    spare(search, 0, search->layers.count, false);
    for (size_t i = 0, left = count; left > 0; i++) {
        size_t taken = MIN(left, search->stretches[i].count);
        spare(search, search->stretches[i].first, taken, true);
        left -= taken;
    }
    Trial trial;
    Status status = try_spared(&trial, recovery->arena, search, recovery->judge, error);
    *passes = trial.fidelity.value >= recovery->bar;
    if (status == STATUS_OK &&
        (*passes || trial.fidelity.value > best->fidelity.value + CLEAR_GAIN)) {
        Trial former = *best;
        *best = trial;
        *spared = count;
        trial = former;
    }
    trial_free(&trial);
    return status;
}

static Status find_fewest(Trial *best, size_t *spared, Search *search, Error *error)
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

static Status open_prober(Search *search, Error *error)
{
    size_t *indices = ARENA_ARRAY(&search->arena, size_t, PROBE_SAMPLES);
    if (!indices)
        return fail_memory(error);
    Bench bench = search->recovery->judge->bench;
    bench.samples = sample_set_thin(indices, PROBE_SAMPLES, &search->recovery->probes);
    bench.workers.progress = NULL;
    return judge_open(&search->prober, search->subject, &bench, error);
}

static Status run_search(Trial *best, size_t *spared, Search *search, Error *error)
{
    NodeList all = trial_layers(&search->arena, best);
    for (size_t i = 0; i < all.count; i++)
        if (!notes_of(search->subject, all.items[i])->is_forced)
            VECTOR_PUSH(&search->arena, &search->layers, all.items[i]);
    search->spared = ARENA_ARRAY(&search->arena, bool, search->subject->model->nodes.count);
    TRY(arena_status(&search->arena, error));
    /* A model with no integer layer left would be no answer. */
    if (all.count < 2 || search->layers.count == 0)
        return STATUS_OK;
    search->most = MIN(search->layers.count, all.count - 1);
    TRY(open_prober(search, error));
    TRY(rank_layers(search, error));
    return find_fewest(best, spared, search, error);
}

Status recover(Trial *best, size_t *spared, const Recovery *recovery, Error *error)
{
    Search search = {.recovery = recovery, .subject = best->recipe.subject};
    *spared = 0;
    Status status = run_search(best, spared, &search, error);
    progress_report(recovery->judge->bench.workers.progress, "returning layers to float", 1, 1);
    judge_close(&search.prober);
    arena_free(&search.arena);
    return status;
}

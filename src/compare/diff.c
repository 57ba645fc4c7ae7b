#include "compare/diff.h"

#include "compare/latency.h"
#include "compare/shelf.h"
#include "compare/truth.h"
#include "compare/verdict.h"
#include "io/io.h"

enum { REFERENCE, CANDIDATE, SIDES };
enum { MOST_LAYER_SAMPLES = 16 };

static const double latency_budget = 1; /* seconds */

typedef struct {
    const Model *model;
    Layout layout;
    Runner runner;
    Shelf matches; /* against the labels */
} Side;

typedef struct {
    const Bench *bench;
    Side sides[SIDES];
    const size_t *places;
    bool has_labels;
    Shelf verdicts;
} Contest;

/* One sample, run on both models. */
typedef struct {
    const Sample *sample;
    size_t worker;
    Arena scratch;
    Results results[SIDES];
} Round;

static Status match_labels(const Contest *contest, Round *round, const SampleDigest *digest,
                           const DetectionList *found, Error *error)
{
    const Sample *sample = round->sample;
    for (size_t i = 0; i < MIN(digest->image_count, sample->pictures.count); i++) {
        DetectionList truth;
        TRY(truth_read(&truth, &round->scratch, &sample->pictures.items[i],
                       contest->sides[REFERENCE].layout.head.task, error));
        for (size_t side = 0; side < SIDES; side++) {
            const Shelf *shelf = &contest->sides[side].matches;
            matches_add((MatchList *)shelf->slots + sample->index, &shelf->arenas[round->worker],
                        &truth, side == REFERENCE ? &digest->images[i].detections : &found[i]);
            TRY(arena_status(&shelf->arenas[round->worker], error));
        }
    }
    return STATUS_OK;
}

static Status judge_round(const Contest *contest, Round *round, Error *error)
{
    const Sample *sample = round->sample;
    const Layout *layout = &contest->sides[REFERENCE].layout;
    const TensorList *outputs = &round->results[CANDIDATE].outputs;
    Arena *scratch = &round->scratch;
    Reading expected, actual;
    SampleDigest digest;
    TRY(reading_make(&expected, scratch, layout, &round->results[REFERENCE].outputs, NULL, sample,
                     error));
    TRY(digest_make(&digest, scratch, &expected, sample, true, error));
    TRY(reading_make(&actual, scratch, layout, outputs, contest->places, sample, error));
    /* The candidate may present its detections in another way, as when it has gained an NMS. */
    Reading own = actual;
    if (!actual.fits && head_detects(&contest->sides[CANDIDATE].layout.head))
        TRY(reading_make(&own, scratch, &contest->sides[CANDIDATE].layout, outputs, NULL, sample,
                         error));
    const DetectionList *found = reading_all_detections(scratch, &own, digest.image_count);
    TRY(arena_status(scratch, error));
    if (contest->has_labels)
        TRY(match_labels(contest, round, &digest, found, error));
    return verdict_make((SampleVerdict *)contest->verdicts.slots + sample->index,
                        &contest->verdicts.arenas[round->worker], &digest, &actual, found,
                        sample->index, error);
}

static Status blame(const Model *model, Error *error)
{
    return model->path[0] ? error_prefix(error, "%s", model->path) : error->status;
}

static Status play_round(void *user, const Sample *sample, size_t worker, Error *error)
{
    const Contest *contest = user;
    Round round = {.sample = sample, .worker = worker};
    Status status = STATUS_OK;
    for (size_t side = 0; status == STATUS_OK && side < SIDES; side++)
        if (runner_run(&round.results[side], &contest->sides[side].runner, sample, error) !=
            STATUS_OK)
            status = blame(contest->sides[side].model, error);
    if (status == STATUS_OK)
        status = judge_round(contest, &round, error);
    for (size_t side = 0; side < SIDES; side++)
        results_free(&round.results[side]);
    arena_free(&round.scratch);
    return status;
}

static Status score_labels(Precision *precision, size_t *labels, const Shelf *shelf, Error *error)
{
    Arena scratch = {0};
    MatchList all = {0};
    *labels = 0;
    for (size_t i = 0; i < shelf->count; i++) {
        const MatchList *matches = (const MatchList *)shelf->slots + i;
        for (size_t k = 0; k < matches->count; k++) {
            VECTOR_PUSH(&scratch, &all, matches->items[k]);
            *labels += matches->items[k].is_truth;
        }
    }
    *precision = matches_precision(&all);
    Status status = arena_status(&scratch, error);
    arena_free(&scratch);
    return status;
}

static void list_unpaired(Diff *diff, Arena *arena, const Layout *layout, const Model *other)
{
    const size_t *places = layout_pair_outputs(arena, layout, other);
    for (size_t i = 0; places && i < layout->outputs.count; i++)
        if (places[i] == SIZE_MAX)
            VECTOR_PUSH(arena, &diff->unpaired, layout->outputs.items[i].name);
}

static Status prepare_side(Side *side, DiffSide *result, Arena *arena, const Bench *bench,
                           Error *error)
{
    result->path = arena_strdup(arena, side->model->path);
    for (size_t i = 0; i < side->model->files.count; i++)
        result->bytes += side->model->files.items[i]->bytes.size;
    if (result->bytes == 0)
        TRY(model_stored_size(&result->bytes, side->model, error));
    TRY(layout_find(&side->layout, arena, side->model, error));
    TRY(shelf_new(&side->matches, bench, sizeof(MatchList), error));
    return runner_open(&side->runner, bench, side->model, error) == STATUS_OK
               ? STATUS_OK
               : blame(side->model, error);
}

static Status compare_outputs(Diff *diff, Arena *arena, Contest *contest, Error *error)
{
    const Bench *bench = contest->bench;
    Side *reference = &contest->sides[REFERENCE], *candidate = &contest->sides[CANDIDATE];
    TRY(prepare_side(reference, &diff->reference, arena, bench, error));
    TRY(prepare_side(candidate, &diff->candidate, arena, bench, error));
    contest->places = layout_pair_outputs(arena, &reference->layout, candidate->model);
    list_unpaired(diff, arena, &reference->layout, candidate->model);
    list_unpaired(diff, arena, &candidate->layout, reference->model);
    TRY(arena_status(arena, error));
    if (head_detects(&reference->layout.head))
        TRY(dataset_find_labels(&contest->has_labels, bench->samples.dataset, error));
    TRY(shelf_new(&contest->verdicts, bench, sizeof(SampleVerdict), error));
    TRY(for_each_sample(&bench->workers, &bench->samples, play_round, contest, error));
    TRY(verdicts_sum(&diff->fidelity, arena, &reference->layout, contest->verdicts.slots,
                     contest->verdicts.count, error));
    for (size_t i = 0; i < diff->fidelity.pictures.count; i++) {
        diff->reference.detections += diff->fidelity.pictures.items[i].reference.count;
        diff->candidate.detections += diff->fidelity.pictures.items[i].candidate.count;
    }
    TRY(score_labels(&diff->reference.precision, &diff->labels, &reference->matches, error));
    return score_labels(&diff->candidate.precision, &diff->labels, &candidate->matches, error);
}

static Status compare_layers(Diff *diff, Arena *arena, const Bench *bench, const Model *reference,
                             const Model *candidate, Error *error)
{
    size_t indices[MOST_LAYER_SAMPLES];
    Bench few = *bench;
    few.samples = sample_set_thin(indices, MOST_LAYER_SAMPLES, &bench->samples);
    diff->has_layers = true;
    return layers_compare(&diff->layers, arena, &few, reference, candidate, error);
}

Status models_diff(Diff *diff, Arena *arena, const Bench *bench, const Model *reference,
                   const Model *candidate, bool with_layers, Error *error)
{
    *diff = (Diff){0};
    Contest contest = {bench, .sides = {{.model = reference}, {.model = candidate}}};
    Status status = compare_outputs(diff, arena, &contest, error);
    for (size_t side = 0; side < SIDES; side++) {
        runner_close(&contest.sides[side].runner);
        shelf_free(&contest.sides[side].matches);
    }
    shelf_free(&contest.verdicts);
    TRY(status);
    double seconds[SIDES];
    TRY(latency_measure(seconds, bench, (const Model *[]){reference, candidate}, SIDES,
                        latency_budget, error));
    diff->reference.seconds = seconds[REFERENCE];
    diff->candidate.seconds = seconds[CANDIDATE];
    return with_layers ? compare_layers(diff, arena, bench, reference, candidate, error)
                       : STATUS_OK;
}

#include "compare/fidelity.h"

#include <math.h>

#include "compare/shelf.h"
#include "compare/verdict.h"

struct Reference {
    Arena arena;
    Layout layout;
    Shelf digests;
};

typedef struct {
    const Reference *reference;
    Runner runner;
    const size_t *places; /* of a candidate's outputs */
    Shelf verdicts;
} Measurement;

const char *fidelity_kind_name(FidelityKind kind)
{
    static const char *const names[] = {[FIDELITY_TENSORS] = "tensors",
                                        [FIDELITY_CLASSIFIER] = "classifier",
                                        [FIDELITY_DETECTOR] = "detector"};
    return names[kind];
}

const char *fidelity_kind_meaning(FidelityKind kind)
{
    static const char *const meanings[] = {
        [FIDELITY_TENSORS] = "1 minus the relative error of the worst part",
        [FIDELITY_CLASSIFIER] = "top-1 agreement",
        [FIDELITY_DETECTOR] = "mAP50-95 against the original's detections",
    };
    return meanings[kind];
}

#define DETECTOR_BAR 0.8
#define CLASSIFIER_BAR 0.9
#define TENSOR_BAR 0.8
#define BLIND_DETECTOR_BAR 0.5
/* Agreement that is counted, not summed, moves by about one over the root of the count. */
#define CHANCE_ALLOWANCE 0.8
#define LOWEST_BAR 0.3

double default_bar(const Fidelity *fidelity)
{
    if (fidelity->kind == FIDELITY_TENSORS)
        return fidelity->detects_nothing ? BLIND_DETECTOR_BAR : TENSOR_BAR;
    double bar = fidelity->kind == FIDELITY_DETECTOR ? DETECTOR_BAR : CLASSIFIER_BAR;
    bar -= CHANCE_ALLOWANCE / sqrt((double)MAX(fidelity->evidence, 1));
    return fmax(round(100 * bar) / 100, LOWEST_BAR);
}

static Status record_sample(void *user, const Sample *sample, size_t worker, Error *error)
{
    const Measurement *measurement = user;
    const Shelf *shelf = &measurement->reference->digests;
    Results results;
    Reading reading;
    Status status = runner_run(&results, &measurement->runner, sample, error);
    if (status == STATUS_OK)
        status = reading_make(&reading, &results.arena, &measurement->reference->layout,
                              &results.outputs, NULL, sample, error);
    if (status == STATUS_OK)
        status = digest_make((SampleDigest *)shelf->slots + sample->index, &shelf->arenas[worker],
                             &reading, sample, false, error);
    results_free(&results);
    return status;
}

static Status record(Reference *reference, const Bench *bench, const Model *model, Error *error)
{
    TRY(layout_find(&reference->layout, &reference->arena, model, error));
    TRY(shelf_new(&reference->digests, bench, sizeof(SampleDigest), error));
    Measurement measurement = {.reference = reference};
    TRY(runner_open(&measurement.runner, bench, model, error));
    Status status =
        for_each_sample(&bench->workers, &bench->samples, record_sample, &measurement, error);
    runner_close(&measurement.runner);
    return status;
}

Status reference_record(Reference **reference, const Bench *bench, const Model *model, Error *error)
{
    *reference = memory_new(1, sizeof **reference);
    if (!*reference)
        return fail_memory(error);
    Status status = record(*reference, bench, model, error);
    if (status != STATUS_OK) {
        reference_free(*reference);
        *reference = NULL;
    }
    return status;
}

void reference_free(Reference *reference)
{
    if (!reference)
        return;
    shelf_free(&reference->digests);
    arena_free(&reference->arena);
    memory_free(reference);
}

static Status judge_outputs(const Measurement *measurement, Results *results, const Sample *sample,
                            size_t worker, Error *error)
{
    const SampleDigest *digest =
        (const SampleDigest *)measurement->reference->digests.slots + sample->index;
    if (!digest->excerpts)
        return fail(error, STATUS_INVALID, "the reference was not run on this sample");
    Reading reading;
    TRY(reading_make(&reading, &results->arena, &measurement->reference->layout, &results->outputs,
                     measurement->places, sample, error));
    const DetectionList *found =
        reading_all_detections(&results->arena, &reading, digest->image_count);
    TRY(arena_status(&results->arena, error));
    return verdict_make((SampleVerdict *)measurement->verdicts.slots + sample->index,
                        &measurement->verdicts.arenas[worker], digest, &reading, found,
                        sample->index, error);
}

static Status judge_sample(void *user, const Sample *sample, size_t worker, Error *error)
{
    const Measurement *measurement = user;
    Results results;
    Status status = runner_run(&results, &measurement->runner, sample, error);
    if (status == STATUS_OK)
        status = judge_outputs(measurement, &results, sample, worker, error);
    results_free(&results);
    return status;
}

Status fidelity_measure(Fidelity *fidelity, Arena *arena, const Bench *bench,
                        const Reference *reference, const Model *candidate, Error *error)
{
    Measurement measurement = {reference,
                               .places = layout_pair_outputs(arena, &reference->layout, candidate)};
    TRY(arena_status(arena, error));
    Status status = shelf_new(&measurement.verdicts, bench, sizeof(SampleVerdict), error);
    if (status == STATUS_OK)
        status = runner_open(&measurement.runner, bench, candidate, error);
    if (status == STATUS_OK)
        status =
            for_each_sample(&bench->workers, &bench->samples, judge_sample, &measurement, error);
    runner_close(&measurement.runner);
    if (status == STATUS_OK)
        status = verdicts_sum(fidelity, arena, &reference->layout, measurement.verdicts.slots,
                              measurement.verdicts.count, error);
    shelf_free(&measurement.verdicts);
    return status;
}

#include "compare/fidelity.h"

#include "compare/labels.h"
#include "compare/metrics/counterparts.h"
#include "compare/parts.h"
#include "compare/running/reframe.h"
#include "compare/totals.h"

typedef struct {
    const Reference *reference;
    Runner runner;
    Preview preview;
    const size_t *places; /* of the candidate's outputs */
    Layout own_layout;    /* found only if it presents its detections in another way */
    LabelSet labels;
    bool is_quick;
    SampleSlots results; /* of SampleResult */
} Measurement;

/* The candidate may have gained an NMS, for one. */
static Status find_own_layout(Measurement *measurement, Arena *arena, const RunSetup *setup,
                              Error *error)
{
    Runner *runner = &measurement->runner;
    if (!measurement->reference->runner.session ||
        !head_detects(&measurement->reference->layout.head))
        return STATUS_OK;
    TRY(preview_run(&measurement->preview, runner, setup, MOST_PREVIEWS, error));
    return layout_find(&measurement->own_layout, arena, setup_judged_model(setup, runner->model),
                       runner->previewed, error);
}

static Status find_detections(SamplePair *pair, const Measurement *measurement, Error *error)
{
    Reading own = *pair->actual;
    if (!own.fits && head_detects(&measurement->own_layout.head))
        TRY(reading_make(&own, pair->scratch, &measurement->own_layout, own.run, NULL, error));
    return pair_detect(pair, &own) ? STATUS_OK : fail_memory(error);
}

static void list_pictures(SampleResult *result, Arena *arena, const SamplePair *pair)
{
    float threshold = score_threshold(&pair->actual->layout->head.scores);
    for (size_t i = 0; i < pair->expected->image_count; i++) {
        const ImageOutputs *image = &pair->expected->images[i];
        VECTOR_PUSH(arena, &result->pictures,
                    (PictureDetections){
                        image->path, pair->actual->run->sample, i,
                        detections_copy(arena, detections_from(image->detections, threshold)),
                        detections_copy(arena, detections_from(pair->found[i], threshold))});
    }
}

static Status compare_sample(void *user, RunPair *runs, Error *error)
{
    const Measurement *measurement = user;
    const Reference *reference = measurement->reference;
    Arena *arena = &measurement->results.arenas[runs->worker];
    SampleResult *result = (SampleResult *)measurement->results.items + runs->sample->index;
    ReferenceSample expected;
    Reading actual;
    TRY(reference_sample(&expected, reference, runs, error));
    ModelRun *run = &runs->runs[CANDIDATE];
    bool is_reframed = frames_differ(run, &runs->runs[REFERENCE]);
    if (is_reframed)
        maps_reframe(run, &runs->scratch, &runs->runs[REFERENCE], measurement->places);
    TRY(reading_make(&actual, &runs->scratch, &reference->layout, run, measurement->places, error));
    result->parts = ARENA_ARRAY(arena, TensorError, reference->layout.parts.count);
    result->by_claim = ARENA_ARRAY(arena, const void *, reference->claims.count);
    if (!result->parts || !result->by_claim)
        return fail_memory(error);

    result->sample = runs->sample->index;
    result->name = runs->sample->name;
    result->outputs_hash = expected.hash;
    if (!measurement->is_quick)
        result->traits = arena_copy(arena, (SampleTraits[]){sample_traits(runs->sample)}, 1,
                                    sizeof(SampleTraits));

    SamplePair pair = {&expected.outputs, &actual, .inputs = &runs->sample->inputs,
                       .parts = result->parts, .scratch = &runs->scratch};
    pair.pictures = runs->sample->pictures.items;
    pair.is_reframed = is_reframed;
    TRY(find_detections(&pair, measurement, error));
    for (size_t i = 0; i < reference->claims.count; i++) {
        const Claim *claim = reference->claims.items[i];
        if (claim->metric->compare)
            result->by_claim[i] = claim->metric->compare(arena, claim, expected.kept[i], &pair);
    }
    parts_compare(result->parts, pair.expected, &actual, pair.is_head_paired);
    list_pictures(result, arena, &pair);
    if (measurement->labels.objects > 0)
        labels_keep(result, arena, &measurement->labels, &pair);
    TRY(arena_status(&runs->scratch, error));
    return arena_status(arena, error);
}

static Status measure(Fidelity *fidelity, Arena *arena, Measurement *measurement,
                      const RunSetup *setup, const Model *candidate, Error *error)
{
    const Reference *reference = measurement->reference;
    measurement->places =
        layout_pair_outputs(arena, &reference->layout, setup_judged_model(setup, candidate));
    TRY(arena_status(arena, error));
    if (setup->uses_labels && head_detects(&reference->layout.head))
        TRY(labels_read(&measurement->labels, arena, setup->samples.dataset,
                        &reference->layout.head, error));
    TRY(sample_slots_new(&measurement->results, setup, sizeof(SampleResult), error));
    TRY(runner_open(&measurement->runner, setup, candidate, error));
    TRY(find_own_layout(measurement, arena, setup, error));
    TRY(for_each_pair(setup, reference->runner.session ? &reference->runner : NULL,
                      &measurement->runner, compare_sample, measurement, error));
    TRY(totals_sum(fidelity, arena, setup, reference, measurement->results.items,
                   measurement->results.count, error));
    if (measurement->labels.obstacle)
        fidelity->labels.obstacle = measurement->labels.obstacle;
    for (size_t i = 0; i < measurement->labels.notes.count; i++)
        VECTOR_PUSH(arena, &fidelity->labels.notes, measurement->labels.notes.items[i]);
    return arena_status(arena, error);
}

Status fidelity_measure(Fidelity *fidelity, Arena *arena, const RunSetup *setup,
                        const Reference *reference, const Model *candidate, Error *error)
{
    Measurement measurement = {.reference = reference, .is_quick = setup->is_quick};
    Status status = measure(fidelity, arena, &measurement, setup, candidate, error);
    runner_close(&measurement.runner);
    preview_free(&measurement.preview);
    sample_slots_free(&measurement.results);
    return status;
}

#include "compare/totals.h"

#include "base/printable.h"
#include "compare/labels.h"
#include "compare/lack.h"
#include "compare/scores.h"

static void sum_parts(Fidelity *fidelity, Arena *arena, const Layout *layout,
                      SampleResultList results)
{
    for (size_t k = 0; k < layout->parts.count; k++) {
        const OutputPart *part = &layout->parts.items[k];
        PartError sum = {.output = arena_strdup(arena, layout->outputs.items[part->output].name),
                         .part = arena_strdup(arena, part->name)};
        for (size_t i = 0; i < results.count; i++)
            tensor_error_merge(&sum.error, &results.items[i]->parts[k]);
        VECTOR_PUSH(arena, &fidelity->parts, sum);
    }
}

static void copy_pictures(Fidelity *fidelity, Arena *arena, const SampleResult *result)
{
    for (size_t i = 0; i < result->pictures.count; i++) {
        PictureDetections picture = result->pictures.items[i];
        picture.path = arena_strdup(arena, picture.path);
        picture.reference = detections_copy(arena, picture.reference);
        picture.candidate = detections_copy(arena, picture.candidate);
        VECTOR_PUSH(arena, &fidelity->pictures, picture);
    }
}

/* Eight pictures sound like more evidence than the one object in them is. */
static void note_scant_evidence(Fidelity *fidelity, Arena *arena)
{
    enum { LEAST_ANSWERS = 5 };
    for (size_t i = 0; i < fidelity->scores.count; i++) {
        const Score *score = &fidelity->scores.items[i];
        size_t answers = score->total.evidence;
        if (score->metric->is_continuous || answers == 0 ||
            answers >= MIN(fidelity->samples, LEAST_ANSWERS))
            continue;
        VECTOR_PUSH(
            arena, &fidelity->notes,
            arena_printf(
                arena, "the samples hold only %zu %s%s to go by; more would make this surer",
                answers, score->metric->finds_objects ? "object" : "answer", plural(answers)));
        return;
    }
}

Status totals_sum(Fidelity *fidelity, Arena *arena, const RunSetup *setup,
                  const Reference *reference, const SampleResult *results, size_t count,
                  Error *error)
{
    const Layout *layout = &reference->layout;
    Arena scratch = {0};
    SampleResultList run = {0};
    for (size_t i = 0; i < count; i++)
        if (results[i].parts)
            VECTOR_PUSH(&scratch, &run, &results[i]);
    *fidelity = (Fidelity){.samples = run.count,
                           .layout = arena_strdup(arena, claims_describe(&reference->claims))};
    sum_parts(fidelity, arena, layout, run);
    scores_sum(fidelity, arena, &reference->claims, run);
    for (size_t i = 0; i < run.count; i++)
        copy_pictures(fidelity, arena, run.items[i]);
    fidelity->threshold = score_threshold(&layout->head.scores);
    fidelity->labels = labels_score(arena, &scratch, &layout->head, run);
    if (!setup->is_quick && !arena->failed) {
        fidelity->is_on_noise = dataset_is_random(setup->samples.dataset);
        scores_resample(fidelity, arena, &reference->claims, run);
        note_scant_evidence(fidelity, arena);
        scores_by_sample(fidelity, arena, &reference->claims, run);
        lack_find(fidelity, arena, reference, run, dataset_has_images(setup->samples.dataset));
    }
    if (reference->is_unoptimized && !reference->is_random)
        VECTOR_PUSH(
            arena, &fidelity->notes,
            "ONNX Runtime's optimizer changes the original's outputs, so that was run unoptimized");
    Status status = arena_status(&scratch, error);
    arena_free(&scratch);
    return status == STATUS_OK ? arena_status(arena, error) : status;
}

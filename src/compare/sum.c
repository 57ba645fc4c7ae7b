/* Adding up the verdicts on single samples. */
#include "compare/verdict.h"

static void sum_parts(Fidelity *fidelity, Arena *arena, const Layout *layout,
                      const Verdict *verdicts, size_t count)
{
    double worst = 0;
    for (size_t k = 0; k < layout->parts.count; k++) {
        const Part *part = &layout->parts.items[k];
        PartError sum = {.output = arena_strdup(arena, layout->outputs.items[part->output].name),
                         .part = arena_strdup(arena, part->name)};
        for (size_t i = 0; i < count; i++)
            if (verdicts[i].parts)
                deviation_merge(&sum.deviation, &verdicts[i].parts[k]);
        VECTOR_PUSH(arena, &fidelity->parts, sum);
        double relative = deviation_relative(&sum.deviation);
        fidelity->loss += relative * relative / (double)layout->parts.count;
        fidelity->evidence += sum.deviation.count;
        if (relative > worst) {
            worst = relative;
            fidelity->worst_part = k;
        }
    }
    fidelity->value = MAX(1 - worst, 0);
}

/* What the detections do not show: masks and keypoints. */
static double loss_beside_boxes(const Fidelity *fidelity, const Layout *layout)
{
    double loss = 0;
    for (size_t k = 0; k < fidelity->parts.count; k++) {
        const Part *part = &layout->parts.items[k];
        double relative = deviation_relative(&fidelity->parts.items[k].deviation);
        if (!layout->outputs.items[part->output].is_in_head ||
            (part->output == layout->head.box.output && part->begin >= layout->head.extra))
            loss += relative * relative;
    }
    return loss;
}

static void copy_pictures(Fidelity *fidelity, Arena *arena, const Verdict *verdict)
{
    for (size_t i = 0; i < verdict->pictures.count; i++) {
        PictureDetections picture = verdict->pictures.items[i];
        picture.path = arena_strdup(arena, picture.path);
        picture.reference = detections_copy(arena, picture.reference);
        picture.candidate = detections_copy(arena, picture.candidate);
        VECTOR_PUSH(arena, &fidelity->pictures, picture);
    }
}

Status verdicts_sum(Fidelity *fidelity, Arena *arena, const Layout *layout, const Verdict *verdicts,
                    size_t count, Error *error)
{
    *fidelity = (Fidelity){FIDELITY_TENSORS, .layout = arena_strdup(arena, layout->description)};
    sum_parts(fidelity, arena, layout, verdicts, count);
    Arena scratch = {0};
    Verdict total = {0};
    for (const Verdict *verdict = verdicts; verdict < verdicts + count; verdict++) {
        fidelity->samples += verdict->parts != NULL;
        total.answers += verdict->answers;
        total.agreements += verdict->agreements;
        total.harm += verdict->harm;
        total.weight += verdict->weight;
        for (size_t i = 0; i < verdict->matches.count; i++)
            VECTOR_PUSH(&scratch, &total.matches, verdict->matches.items[i]);
        copy_pictures(fidelity, arena, verdict);
    }
    fidelity->detects_nothing = head_detects(&layout->head) && total.answers == 0;
    if (total.answers > 0 && head_detects(&layout->head)) {
        fidelity->kind = FIDELITY_DETECTOR;
        fidelity->value = matches_precision(&total.matches).map50_95;
        fidelity->loss = total.harm / total.weight + loss_beside_boxes(fidelity, layout);
    } else if (total.answers > 0) {
        fidelity->kind = FIDELITY_CLASSIFIER;
        fidelity->value = (double)total.agreements / (double)total.answers;
    }
    if (total.answers > 0)
        fidelity->evidence = total.answers;
    Status status = arena_status(&scratch, error);
    arena_free(&scratch);
    return status == STATUS_OK ? arena_status(arena, error) : status;
}

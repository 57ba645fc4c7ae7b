/* Adding up the verdicts on single samples. */
#include "base/printable.h"
#include "compare/verdict.h"

static void sum_parts(Fidelity *fidelity, Arena *arena, const Layout *layout,
                      const SampleVerdict *verdicts, size_t count)
{
    double worst = 0;
    for (size_t k = 0; k < layout->parts.count; k++) {
        const OutputPart *part = &layout->parts.items[k];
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

/* Masks, keypoints, angles, and the outputs that are no part of the head. */
static bool lies_beside_boxes(const Layout *layout, const OutputPart *part)
{
    return !layout->outputs.items[part->output].is_in_head ||
           (part->output == layout->head.box.output && part->begin >= layout->head.extra);
}

static double loss_beside_boxes(const Fidelity *fidelity, const Layout *layout)
{
    double loss = 0;
    for (size_t k = 0; k < fidelity->parts.count; k++) {
        double relative = deviation_relative(&fidelity->parts.items[k].deviation);
        if (lies_beside_boxes(layout, &layout->parts.items[k]))
            loss += relative * relative;
    }
    return loss;
}

static bool is_ruined_unseen(const Layout *layout, const OutputPart *part,
                             const Deviation *deviation)
{
    /* Keypoints are places in the whole image, so a small share of them is many pixels. */
    static const double ruined = 0.5, ruined_keypoints = 0.1;
    bool is_in_head = layout->outputs.items[part->output].is_in_head;
    /* Angles count in the overlap. Counts and shapes change with any detection gained or lost. */
    if (!lies_beside_boxes(layout, part) || (is_in_head && layout->head.task == TASK_ORIENTED) ||
        deviation->holds_labels || deviation->misshapen > 0)
        return false;
    bool is_keypoints = is_in_head && layout->head.task == TASK_POSE;
    return deviation_relative(deviation) >= (is_keypoints ? ruined_keypoints : ruined);
}

static const char *find_blind_spot(Arena *arena, const Fidelity *fidelity, const Layout *layout)
{
    for (size_t k = 0; k < fidelity->parts.count; k++) {
        const PartError *sum = &fidelity->parts.items[k];
        if (is_ruined_unseen(layout, &layout->parts.items[k], &sum->deviation))
            return arena_printf(
                arena,
                "the error is %.0f%% in %s%s'%s', which the fidelity does not show: "
                "it rests on the boxes, scores and classes",
                100 * deviation_relative(&sum->deviation), sum->part, sum->part[0] ? " of " : "",
                printable(arena, sum->output));
    }
    return NULL;
}

static void copy_pictures(Fidelity *fidelity, Arena *arena, const SampleVerdict *verdict)
{
    for (size_t i = 0; i < verdict->pictures.count; i++) {
        PictureDetections picture = verdict->pictures.items[i];
        picture.path = arena_strdup(arena, picture.path);
        picture.reference = detections_copy(arena, picture.reference);
        picture.candidate = detections_copy(arena, picture.candidate);
        VECTOR_PUSH(arena, &fidelity->pictures, picture);
    }
}

Status verdicts_sum(Fidelity *fidelity, Arena *arena, const Layout *layout,
                    const SampleVerdict *verdicts, size_t count, Error *error)
{
    *fidelity = (Fidelity){FIDELITY_TENSORS, .layout = arena_strdup(arena, layout->description)};
    sum_parts(fidelity, arena, layout, verdicts, count);
    Arena scratch = {0};
    SampleVerdict total = {0};
    for (const SampleVerdict *verdict = verdicts; verdict < verdicts + count; verdict++) {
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
        fidelity->blind_spot = find_blind_spot(arena, fidelity, layout);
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

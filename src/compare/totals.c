#include "compare/totals.h"

#include "base/printable.h"

typedef VECTOR(const SampleResult *) SampleResultList;

static void sum_parts(Fidelity *fidelity, Arena *arena, const Layout *layout,
                      SampleResultList results)
{
    double worst = 0;
    for (size_t k = 0; k < layout->parts.count; k++) {
        const OutputPart *part = &layout->parts.items[k];
        PartError sum = {.output = arena_strdup(arena, layout->outputs.items[part->output].name),
                         .part = arena_strdup(arena, part->name)};
        for (size_t i = 0; i < results.count; i++)
            tensor_error_merge(&sum.error, &results.items[i]->parts[k]);
        VECTOR_PUSH(arena, &fidelity->parts, sum);
        double relative = tensor_error_relative(&sum.error);
        if (relative > worst) {
            worst = relative;
            fidelity->worst_part = k;
        }
    }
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
        double relative = tensor_error_relative(&fidelity->parts.items[k].error);
        if (lies_beside_boxes(layout, &layout->parts.items[k]))
            loss += relative * relative;
    }
    return loss;
}

static bool is_ruined_unseen(const Layout *layout, const OutputPart *part, const TensorError *sum)
{
    /* Keypoints are places in the whole image, so a small share of them is many pixels. */
    static const double ruined = 0.5, ruined_keypoints = 0.1;
    bool is_in_head = layout->outputs.items[part->output].is_in_head;
    /* Angles count in the overlap. Counts and shapes change with any detection gained or lost. */
    if (!lies_beside_boxes(layout, part) || (is_in_head && layout->head.task == TASK_ORIENTED) ||
        sum->holds_labels || sum->misshapen > 0)
        return false;
    bool is_keypoints = is_in_head && layout->head.task == TASK_POSE;
    return tensor_error_relative(sum) >= (is_keypoints ? ruined_keypoints : ruined);
}

static const char *find_blind_spot(Arena *arena, const Fidelity *fidelity, const Layout *layout)
{
    for (size_t k = 0; k < fidelity->parts.count; k++) {
        const PartError *sum = &fidelity->parts.items[k];
        if (is_ruined_unseen(layout, &layout->parts.items[k], &sum->error))
            return arena_printf(
                arena,
                "the error is %.0f%% in %s%s'%s', which the fidelity does not show: "
                "it rests on the boxes, scores and classes",
                100 * tensor_error_relative(&sum->error), sum->part, sum->part[0] ? " of " : "",
                printable(arena, sum->output));
    }
    return NULL;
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

static void sum_labels(LabelScores *labels, Arena *scratch, SampleResultList results, size_t side)
{
    MatchList all = {0};
    labels->objects = 0;
    for (size_t i = 0; i < results.count; i++) {
        const MatchList *matches = &results.items[i]->labelled[side];
        for (size_t k = 0; k < matches->count; k++) {
            VECTOR_PUSH(scratch, &all, matches->items[k]);
            labels->objects += matches->items[k].is_truth;
        }
    }
    labels->precision[side] = matches_precision(&all);
}

/* The first claim that has any evidence gives the value. */
static void sum_claims(Fidelity *fidelity, Arena *scratch, const ClaimList *claims,
                       SampleResultList results)
{
    Compared *samples = ARENA_ARRAY(scratch, Compared, results.count);
    for (size_t k = 0; samples && k < claims->count && fidelity->evidence == 0; k++) {
        const Claim *claim = claims->items[k];
        for (size_t i = 0; i < results.count; i++)
            samples[i] = (Compared){results.items[i]->by_claim[k], results.items[i]->parts};
        Total total = claim->metric->total(scratch, claim, samples, results.count);
        fidelity->metric = claim->metric;
        fidelity->value = total.value;
        fidelity->loss = total.loss;
        fidelity->evidence = total.evidence;
    }
}

Status totals_sum(Fidelity *fidelity, Arena *arena, const Reference *reference,
                  const SampleResult *results, size_t count, Error *error)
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
    sum_claims(fidelity, &scratch, &reference->claims, run);
    for (size_t i = 0; i < run.count; i++)
        copy_pictures(fidelity, arena, run.items[i]);
    for (size_t side = 0; side < SIDES; side++)
        sum_labels(&fidelity->labels, &scratch, run, side);
    fidelity->detects_nothing = head_detects(&layout->head) && fidelity->metric == &metric_tensor;
    if (fidelity->metric == &metric_boxes) {
        fidelity->loss += loss_beside_boxes(fidelity, layout);
        fidelity->blind_spot = find_blind_spot(arena, fidelity, layout);
    }
    Status status = arena_status(&scratch, error);
    arena_free(&scratch);
    return status == STATUS_OK ? arena_status(arena, error) : status;
}

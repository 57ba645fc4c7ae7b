/* A detector's objects, with the reference's confident ones for the truth. */
#include <math.h>

#include "compare/metrics/metrics.h"
#include "compare/parts.h"
#include "compare/precision.h"

/* An overlap of 0.95 costs about as much precision as a score that is a tenth off. */
static const double overlap_weight = 4;
static const double least_pairing_overlap = 0.5;

typedef struct {
    size_t objects;
    MatchList matches;
    double harm, weight; /* a squared error, and what it is relative to */
} BoxResult;

static void claim(Claiming *claiming)
{
    const Layout *layout = claiming->layout;
    if (!head_detects(&layout->head))
        return;
    Claim *boxes = claim_new(claiming, &metric_boxes);
    for (size_t i = 0; i < layout->outputs.count; i++)
        if (layout->outputs.items[i].is_in_head)
            claim_output(claiming, boxes, i);
    if (boxes)
        boxes->description = head_describe(claiming->arena, &layout->head);
}

/* For each image, the score of each class of each of its kept anchors. */
static const void *keep(Arena *arena, const Claim *claim, const Reading *reference,
                        const ReferenceOutputs *outputs)
{
    size_t classes = claim->layout->head.classes;
    float **scores = ARENA_ARRAY(arena, float *, outputs->image_count);
    for (size_t image = 0; scores && image < outputs->image_count; image++) {
        DetectionList anchors = outputs->images[image].anchors;
        scores[image] = ARENA_ARRAY(arena, float, anchors.count *classes);
        for (size_t i = 0; scores[image] && i < anchors.count; i++)
            for (size_t k = 0; k < classes; k++)
                scores[image][i * classes + k] = reading_score(reference, anchors.items[i].row, k);
    }
    return scores;
}

/* It is never worse than losing the detection. */
static double box_harm(const Detection *expected, const Box *actual)
{
    double miss = 1 - box_overlap(&expected->box, actual);
    return expected->score * expected->score * MIN(overlap_weight * miss * miss, 1);
}

static void weigh_anchors(BoxResult *result, const ImageOutputs *image, const float *scores,
                          const Reading *reading)
{
    size_t classes = reading->layout->head.classes;
    for (size_t i = 0; i < image->anchors.count; i++) {
        const Detection *anchor = &image->anchors.items[i];
        Box box = reading_box(reading, anchor->row);
        result->harm += box_harm(anchor, &box);
        for (size_t k = 0; k < classes; k++) {
            double want = scores[i * classes + k], got = reading_score(reading, anchor->row, k);
            result->harm += isfinite(got - want) ? (got - want) * (got - want) : 1;
            result->weight += isfinite(want) ? want * want : 0;
        }
    }
}

static double detection_harm(const Detection *expected, const Detection *actual)
{
    double difference = actual->score - expected->score;
    return difference * difference + box_harm(expected, &actual->box);
}

static const Detection *find_counterpart(const Detection *detection, const DetectionList *found)
{
    const Detection *best = NULL;
    for (size_t i = 0; i < found->count; i++) {
        const Detection *other = &found->items[i];
        if (other->class_index == detection->class_index &&
            box_overlap(&other->box, &detection->box) >= least_pairing_overlap &&
            (!best || detection_harm(detection, other) < detection_harm(detection, best)))
            best = other;
    }
    return best;
}

/*
 * A selecting head reorders its rows at the least change, so each is compared with its counterpart.
 * Without one, its score counts as 0.
 */
static void compare_paired_rows(SamplePair *pair, const Detection *detection,
                                const Detection *counterpart)
{
    const Layout *layout = pair->actual->layout;
    for (size_t i = 0; i < layout->parts.count; i++) {
        const OutputPart *part = &layout->parts.items[i];
        if (counterpart && layout->outputs.items[part->output].is_in_head)
            part_compare_rows(&pair->parts[i], part, &pair->expected->excerpts[part->output].kept,
                              detection->row, &pair->actual->outputs[part->output],
                              counterpart->row);
        else if (part->output == layout->head.score.output &&
                 part->begin == layout->head.score.offset)
            tensor_error_add(&pair->parts[i], &detection->score, &(float){0}, 1);
    }
}

static void weigh_detections(BoxResult *result, SamplePair *pair, size_t image)
{
    const DetectionList *expected = &pair->expected->images[image].detections;
    for (size_t i = 0; i < expected->count; i++) {
        const Detection *detection = &expected->items[i];
        const Detection *counterpart = find_counterpart(detection, &pair->found[image]);
        double weight = (double)detection->score * detection->score;
        result->weight += weight;
        result->harm += counterpart ? MIN(detection_harm(detection, counterpart), weight) : weight;
        if (pair->actual->fits && head_selects(&pair->actual->layout->head)) {
            compare_paired_rows(pair, detection, counterpart);
            pair->is_head_paired = true;
        }
    }
}

static bool has_same_anchors(const SamplePair *pair)
{
    const Head *head = &pair->actual->layout->head;
    return head->is_dense && pair->actual->fits &&
           tensor_same_shape(pair->expected->excerpts[head->box.output].kept.tensor,
                             pair->actual->outputs[head->box.output].tensor);
}

static const void *compare(Arena *arena, const Claim *claim, const void *kept, SamplePair *pair)
{
    (void)claim;
    const float *const *scores = kept;
    BoxResult result = {0};
    for (size_t i = 0; i < pair->expected->image_count; i++) {
        const ImageOutputs *image = &pair->expected->images[i];
        DetectionList truth = detections_confident(image->detections);
        result.objects += truth.count;
        matches_add(&result.matches, arena, &truth, &pair->found[i]);
        if (has_same_anchors(pair))
            weigh_anchors(&result, image, scores[i], pair->actual);
        else
            weigh_detections(&result, pair, i);
    }
    return arena_copy(arena, &result, 1, sizeof result);
}

static Total total(Arena *scratch, const Claim *claim, const Compared *samples, size_t count)
{
    (void)claim;
    BoxResult sum = {0};
    for (size_t i = 0; i < count; i++) {
        const BoxResult *result = samples[i].result;
        sum.objects += result->objects;
        sum.harm += result->harm;
        sum.weight += result->weight;
        for (size_t k = 0; k < result->matches.count; k++)
            VECTOR_PUSH(scratch, &sum.matches, result->matches.items[k]);
    }
    if (sum.objects == 0)
        return (Total){0};
    return (Total){.value = matches_precision(&sum.matches).map50_95,
                   .loss = sum.harm / sum.weight,
                   .evidence = sum.objects};
}

const Metric metric_boxes = {
    .name = "boxes",
    .kind = "detector",
    .meaning = "mAP50-95 against the original's detections",
    .lack = "detects nothing",
    .claim = claim,
    .keep = keep,
    .compare = compare,
    .total = total,
};

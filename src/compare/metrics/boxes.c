/* A detector's objects above its threshold: their classes, scores and boxes. */
#include "compare/metrics/census.h"
#include "compare/metrics/counterparts.h"
#include "compare/parts.h"

/* In each picture: only crowds have so many, and models that are fed the wrong pixels. */
enum { FLOODED_OBJECTS = 80 };

/* An overlap of 0.95 costs about as much precision as a score that is a tenth off. */
static const double overlap_weight = 4;

typedef struct {
    Census census;
    size_t images;
    double harm, weight; /* a squared error, and what it is relative to */
} BoxResult;

static void claim(Claiming *claiming)
{
    const Head *head = &claiming->layout->head;
    if (!head_detects(head))
        return;
    Claim *boxes = claim_new(claiming, &metric_boxes);
    const Field read[] = {head->box, head->scores.classes, head->scores.objectness,
                          head->class_index, head->row_count};
    claim_fields(claiming, boxes, read, COUNT_OF(read));
    if (boxes)
        boxes->description = head_describe(claiming->arena, head);
}

/* For each image, the score of each class of each of its kept anchors. */
static const void *keep(Arena *arena, const Claim *claim, const Reading *reference,
                        const ReferenceOutputs *outputs)
{
    size_t classes = score_classes(&claim->layout->head.scores);
    float **scores = ARENA_ARRAY(arena, float *, outputs->image_count);
    for (size_t image = 0; scores && image < outputs->image_count; image++) {
        DetectionList anchors = outputs->images[image].anchors;
        scores[image] = ARENA_ARRAY(arena, float, anchors.count *classes);
        for (size_t i = 0; scores[image] && i < anchors.count; i++) {
            RowScores row = reading_scores(reference, anchors.items[i].row);
            for (size_t k = 0; k < classes; k++)
                scores[image][i * classes + k] = row_score(&row, k);
        }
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
    for (size_t i = 0; i < image->anchors.count; i++) {
        const Detection *anchor = &image->anchors.items[i];
        Box box = reading_box(reading, anchor->row);
        RowScores row = reading_scores(reading, anchor->row);
        result->harm += box_harm(anchor, &box);
        for (size_t k = 0; k < row.count; k++) {
            double want = scores[i * row.count + k], got = row_score(&row, k);
            result->harm += isfinite(got - want) ? (got - want) * (got - want) : 1;
            result->weight += isfinite(want) ? want * want : 0;
        }
    }
}

static void weigh_detection(BoxResult *result, const Detection *expected, const Detection *actual)
{
    double weight = (double)expected->score * expected->score;
    double harm = actual
                      ? pow(actual->score - expected->score, 2) + box_harm(expected, &actual->box)
                      : weight;
    result->weight += weight;
    result->harm += MIN(harm, weight);
}

/*
 * A selecting head reorders its rows at the least change, so each is compared with its counterpart.
 * Without one, its score counts as 0.
 */
static void compare_paired_rows(SamplePair *pair, const Detection *expected,
                                const Detection *actual)
{
    const Layout *layout = pair->actual->layout;
    const Head *head = &layout->head;
    bool is_sure = actual && expected->score >= score_threshold(&head->scores) &&
                   overlap_credit(&expected->box, &actual->box) == 1;
    for (size_t i = 0; i < layout->parts.count; i++) {
        const OutputPart *part = &layout->parts.items[i];
        if (!head_covers(head, part->output, part->begin))
            continue;
        if (part->is_attribute ? is_sure : actual != NULL)
            part_compare_rows(&pair->parts[i], part, &pair->expected->excerpts[part->output].kept,
                              expected->row, &pair->actual->outputs[part->output], actual->row);
        else if (field_covers(head->scores.classes, part->output, part->begin))
            tensor_error_add(&pair->parts[i], &expected->score, &(float){0}, 1);
    }
}

static void compare_image(BoxResult *result, Arena *arena, SamplePair *pair, size_t image)
{
    const Head *head = &pair->actual->layout->head;
    DetectionList expected = pair->expected->images[image].detections, found = pair->found[image];
    Counterparts pairs = counterparts_find(pair->scratch, expected, found);
    double threshold = score_threshold(&head->scores);
    bool keeps_rows = has_same_anchors(pair);
    bool pairs_rows = pair->actual->fits && head_selects(head);
    pair->is_head_paired |= pairs_rows && expected.count + found.count > 0;
    census_add_image(&result->census, arena, pairs, threshold);
    for (size_t i = 0; pairs.items && i < expected.count; i++) {
        const Detection *one = &expected.items[i], *other = pairs.items[i];
        if (!keeps_rows)
            weigh_detection(result, one, other);
        if (pairs_rows)
            compare_paired_rows(pair, one, other);
    }
    for (size_t i = 0; pairs.items && i < found.count; i++) {
        const Detection *other = &found.items[i];
        if (!pairs.is_taken[i] && !keeps_rows && other->score >= threshold)
            result->harm += (double)other->score * other->score;
    }
}

static const void *compare(Arena *arena, const Claim *claim, const void *kept, SamplePair *pair)
{
    (void)claim;
    const float *const *scores = kept;
    BoxResult result = {.images = pair->expected->image_count};
    for (size_t i = 0; i < result.images; i++) {
        compare_image(&result, arena, pair, i);
        if (has_same_anchors(pair))
            weigh_anchors(&result, &pair->expected->images[i], scores[i], pair->actual);
    }
    return arena_copy(arena, &result, 1, sizeof result);
}

static Total total(Arena *scratch, const Claim *claim, const Compared *samples, size_t count)
{
    (void)claim;
    BoxResult sum = {0};
    for (size_t i = 0; i < count; i++) {
        const BoxResult *result = samples[i].result;
        census_merge(&sum.census, scratch, &result->census);
        sum.images += result->images;
        sum.harm += result->harm;
        sum.weight += result->weight;
    }
    if (sum.census.objects == 0)
        return (Total){0};
    bool is_flooded = sum.census.objects >= FLOODED_OBJECTS * sum.images;
    return (Total){.value = census_agreement(&sum.census),
                   .loss = sum.harm / sum.weight,
                   .evidence = sum.census.objects,
                   .doubt = is_flooded
                                ? "the original model finds 80 or more objects in the average "
                                  "picture; unless these show crowds, the preprocessing is wrong"
                                : NULL};
}

const Metric metric_boxes = {
    .name = "boxes",
    .kind = "detector",
    .meaning = "the share of objects that keep their class, score and box",
    .lack = "detects nothing",
    .finds_objects = true,
    .claim = claim,
    .keep = keep,
    .compare = compare,
    .total = total,
};

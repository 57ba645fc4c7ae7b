#include "compare/verdict.h"

#include <math.h>

/* An overlap of 0.95 costs about as much precision as a score that is a tenth off. */
static const double overlap_weight = 4;
static const double least_pairing_overlap = 0.5;

static void compare_rows(Deviation *deviation, const OutputPart *part, const Sheet *expected,
                         size_t expected_row, const Sheet *actual, size_t actual_row)
{
    for (size_t field = part->begin; field < part->end; field++) {
        float want = sheet_at(expected, expected_row, field),
              got = sheet_at(actual, actual_row, field);
        if (part->bound != 0 && !(fabsf(want) <= part->bound))
            continue;
        if (expected->labels)
            deviation_add_element(deviation, expected->labels,
                                  sheet_index(expected, expected_row, field), actual->tensor,
                                  sheet_index(actual, actual_row, field));
        else
            deviation_add(deviation, &want, &got, 1);
    }
}

static void compare_part(Deviation *deviation, const OutputPart *part, const Excerpt *excerpt,
                         const Sheet *actual)
{
    const Sheet *expected = &excerpt->sheet;
    Fold fold = expected->fold;
    if (!actual->tensor || !tensor_same_shape(expected->tensor, actual->tensor)) {
        Deviation lost = {0};
        for (size_t outer = 0; outer < fold.outer; outer++)
            deviation_add_misshapen(
                &lost, expected->values + (outer * fold.fields + part->begin) * fold.inner,
                (part->end - part->begin) * fold.inner);
        lost.misshapen = 1;
        deviation_merge(deviation, &lost);
    } else if (excerpt->is_whole && part->bound == 0 && !expected->labels) {
        deviation_add_slice(deviation, expected->values, actual->values, fold, part->begin,
                            part->end);
    } else {
        for (size_t i = 0; i < excerpt->rows; i++)
            compare_rows(deviation, part, expected, i, actual, excerpt_row(excerpt, i));
    }
}

static void compare_parts(SampleVerdict *verdict, const SampleDigest *digest,
                          const Reading *reading, bool skips_head)
{
    const Layout *layout = reading->layout;
    for (size_t i = 0; i < layout->parts.count; i++) {
        OutputPart part = layout->parts.items[i];
        const OutputLayout *output = &layout->outputs.items[part.output];
        const Excerpt *excerpt = &digest->excerpts[part.output];
        if (!excerpt->sheet.tensor || (skips_head && output->is_in_head))
            continue;
        /* A false declaration must not leave anything uncompared. */
        if (excerpt->sheet.fold.fields != output->fields)
            part = (OutputPart){.output = part.output, .end = excerpt->sheet.fold.fields};
        verdict->parts[i].tensors = 1;
        verdict->parts[i].holds_labels = excerpt->sheet.labels != NULL;
        compare_part(&verdict->parts[i], &part, excerpt, &reading->sheets[part.output]);
    }
}

/* It is never worse than losing the detection. */
static double box_harm(const Detection *expected, const Box *actual)
{
    double miss = 1 - box_overlap(&expected->box, actual);
    return expected->score * expected->score * MIN(overlap_weight * miss * miss, 1);
}

static void weigh_anchors(SampleVerdict *verdict, const ImageDigest *image, const Reading *reading)
{
    size_t classes = reading->layout->head.classes;
    for (size_t i = 0; i < image->anchors.count; i++) {
        const Detection *anchor = &image->anchors.items[i];
        Box box = reading_box(reading, anchor->row);
        verdict->harm += box_harm(anchor, &box);
        for (size_t k = 0; k < classes; k++) {
            double want = image->scores[i * classes + k],
                   got = reading_score(reading, anchor->row, k);
            verdict->harm += isfinite(got - want) ? (got - want) * (got - want) : 1;
            verdict->weight += isfinite(want) ? want * want : 0;
        }
    }
}

static double detection_harm(const Detection *expected, const Detection *actual)
{
    double difference = actual->score - expected->score;
    return difference * difference + box_harm(expected, &actual->box);
}

static const Detection *find_twin(const Detection *detection, const DetectionList *found)
{
    const Detection *twin = NULL;
    for (size_t i = 0; i < found->count; i++) {
        const Detection *other = &found->items[i];
        if (other->class_index == detection->class_index &&
            box_overlap(&other->box, &detection->box) >= least_pairing_overlap &&
            (!twin || detection_harm(detection, other) < detection_harm(detection, twin)))
            twin = other;
    }
    return twin;
}

/*
 * A selecting head reorders its rows at the least change, so each is compared with its twin.
 * Without one, its score counts as 0.
 */
static void compare_twins(SampleVerdict *verdict, const SampleDigest *digest,
                          const Detection *detection, const Reading *reading, const Detection *twin)
{
    const Layout *layout = reading->layout;
    for (size_t i = 0; i < layout->parts.count; i++) {
        const OutputPart *part = &layout->parts.items[i];
        if (twin && layout->outputs.items[part->output].is_in_head)
            compare_rows(&verdict->parts[i], part, &digest->excerpts[part->output].sheet,
                         detection->row, &reading->sheets[part->output], twin->row);
        else if (part->output == layout->head.score.output &&
                 part->begin == layout->head.score.offset)
            deviation_add(&verdict->parts[i], &detection->score, &(float){0}, 1);
    }
}

static void weigh_detections(SampleVerdict *verdict, const SampleDigest *digest,
                             const DetectionList *expected, const Reading *reading,
                             const DetectionList *found)
{
    for (size_t i = 0; i < expected->count; i++) {
        const Detection *detection = &expected->items[i], *twin = find_twin(detection, found);
        double weight = (double)detection->score * detection->score;
        verdict->weight += weight;
        verdict->harm += twin ? MIN(detection_harm(detection, twin), weight) : weight;
        if (reading->fits && head_selects(&reading->layout->head))
            compare_twins(verdict, digest, detection, reading, twin);
    }
}

static bool has_same_anchors(const SampleDigest *digest, const Reading *reading)
{
    const Head *head = &reading->layout->head;
    return head_is_dense(head) && reading->fits &&
           tensor_same_shape(digest->excerpts[head->box.output].sheet.tensor,
                             reading->sheets[head->box.output].tensor);
}

Status verdict_make(SampleVerdict *verdict, Arena *arena, const SampleDigest *digest,
                    const Reading *reading, const DetectionList *found, size_t sample, Error *error)
{
    const Head *head = &reading->layout->head;
    *verdict =
        (SampleVerdict){.parts = ARENA_ARRAY(arena, Deviation, reading->layout->parts.count)};
    if (!verdict->parts)
        return fail_memory(error);
    for (size_t i = 0; i < digest->image_count; i++) {
        const ImageDigest *image = &digest->images[i];
        if (head->kind == HEAD_CLASSIFIER) {
            verdict->answers++;
            verdict->agreements += reading->fits && i < reading->images &&
                                   reading_top_class(reading, i) == image->top_class;
            continue;
        }
        DetectionList truth = detections_confident(image->detections);
        verdict->answers += truth.count;
        matches_add(&verdict->matches, arena, &truth, &found[i]);
        VECTOR_PUSH(arena, &verdict->pictures,
                    (PictureDetections){image->path, sample, i, detections_copy(arena, truth),
                                        detections_copy(arena, detections_confident(found[i]))});
        if (has_same_anchors(digest, reading))
            weigh_anchors(verdict, image, reading);
        else
            weigh_detections(verdict, digest, &image->detections, reading, &found[i]);
    }
    compare_parts(verdict, digest, reading,
                  head_selects(head) && reading->fits && verdict->weight > 0);
    return arena_status(arena, error);
}

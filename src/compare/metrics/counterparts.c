#include "compare/metrics/counterparts.h"

#include "compare/running/reframe.h"

enum { MOST_OBJECTS_OF_AN_IMAGE = 64 };

static const double least_overlap = 0.45, full_overlap = 0.95;

bool pair_detect(SamplePair *pair, const Reading *detector)
{
    DetectionList *found = ARENA_ARRAY(pair->scratch, DetectionList, pair->expected->image_count);
    for (size_t i = 0; found && i < pair->expected->image_count; i++)
        found[i] = reading_detections(pair->scratch, detector, i);
    for (size_t i = 0; found && pair->is_reframed && i < pair->expected->image_count; i++)
        detections_reframe(&found[i], &detector->run->pictures[i], &pair->pictures[i]);
    pair->found = found;
    pair->detector = arena_copy(pair->scratch, detector, 1, sizeof *detector);
    return !pair->scratch->failed;
}

double overlap_credit(const Box *a, const Box *b)
{
    return fmin(fmax((box_overlap(a, b) - least_overlap) / (full_overlap - least_overlap), 0), 1);
}

static const Detection *find_nearest(const Detection *expected, DetectionList found,
                                     const bool *is_taken)
{
    const Detection *nearest = NULL;
    double best = -INFINITY;
    for (size_t i = 0; i < found.count; i++) {
        const Detection *other = &found.items[i];
        if (is_taken[i] || other->class_index != expected->class_index)
            continue;
        double overlap = box_overlap(&expected->box, &other->box);
        double likeness = overlap - fabsf(expected->score - other->score);
        if (overlap > least_overlap && likeness > best) {
            best = likeness;
            nearest = other;
        }
    }
    return nearest;
}

Counterparts counterparts_find(Arena *arena, DetectionList expected, DetectionList found)
{
    Counterparts pairs = {ARENA_ARRAY(arena, const Detection *, expected.count),
                          ARENA_ARRAY(arena, bool, found.count), expected, found};
    if (!pairs.items || !pairs.is_taken)
        return (Counterparts){0};
    for (size_t i = 0; i < expected.count; i++) {
        pairs.items[i] = find_nearest(&expected.items[i], found, pairs.is_taken);
        if (pairs.items[i])
            pairs.is_taken[pairs.items[i] - found.items] = true;
    }
    return pairs;
}

void census_add_image(Census *census, Arena *arena, Counterparts pairs, double threshold)
{
    for (size_t i = 0; i < pairs.expected.count; i++) {
        const Detection *one = &pairs.expected.items[i], *other = pairs.items[i];
        ObjectScores object = {(size_t)one->class_index, one->score, other ? other->score : 0,
                               other ? overlap_credit(&one->box, &other->box) : 0};
        census_add(census, arena, object, threshold);
    }
    for (size_t i = 0; i < pairs.found.count; i++) {
        const Detection *other = &pairs.found.items[i];
        if (!pairs.is_taken[i])
            census_add(census, arena,
                       (ObjectScores){(size_t)other->class_index, .actual = other->score},
                       threshold);
    }
}

bool has_same_anchors(const SamplePair *pair)
{
    const Head *head = &pair->actual->layout->head;
    return head->has_anchors && pair->actual->fits && !pair->is_reframed &&
           tensor_same_shape(pair->expected->excerpts[head->box.output].kept.tensor,
                             pair->actual->outputs[head->box.output].tensor);
}

static DetectionList objects_of_image(const Head *head, const ImageOutputs *image)
{
    DetectionList objects = detections_from(image->detections, score_threshold(&head->scores));
    objects.count = MIN(objects.count, MOST_OBJECTS_OF_AN_IMAGE);
    return objects;
}

ObjectList objects_of(Arena *arena, const Head *head, const ReferenceOutputs *outputs)
{
    ObjectList all = {0};
    for (size_t image = 0; image < outputs->image_count; image++) {
        DetectionList objects = objects_of_image(head, &outputs->images[image]);
        for (size_t i = 0; i < objects.count; i++)
            VECTOR_PUSH(arena, &all, &objects.items[i]);
    }
    return all;
}

ObjectPairList objects_pair(const Head *head, const SamplePair *pair)
{
    ObjectPairList pairs = {0};
    bool keeps_rows = has_same_anchors(pair);
    for (size_t image = 0, place = 0; image < pair->expected->image_count; image++) {
        DetectionList objects = objects_of_image(head, &pair->expected->images[image]);
        Counterparts found = counterparts_find(pair->scratch, objects, pair->found[image]);
        for (size_t i = 0; found.items && i < objects.count; i++, place++) {
            const Detection *object = &objects.items[i], *other = found.items[i];
            if (keeps_rows)
                VECTOR_PUSH(pair->scratch, &pairs,
                            (ObjectPair){object, place, image, object->row, 1});
            else if (other)
                VECTOR_PUSH(pair->scratch, &pairs,
                            (ObjectPair){object, place, image, other->row,
                                         pow(overlap_credit(&object->box, &other->box), 2)});
        }
    }
    return pairs;
}

Total object_credit_total(Arena *scratch, const Claim *claim, const Compared *samples, size_t count)
{
    (void)scratch, (void)claim;
    ObjectCredit sum = {0};
    for (size_t i = 0; i < count; i++) {
        const ObjectCredit *result = samples[i].result;
        sum.objects += result->objects;
        sum.credit += result->credit;
        sum.weight += result->weight;
    }
    double value = sum.weight > 0 ? sum.credit / sum.weight : 0;
    return (Total){.value = value, .loss = pow(1 - value, 2), .evidence = sum.objects};
}

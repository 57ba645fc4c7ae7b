/* The keypoints of a detector's objects: where they are, and whether they are visible. */
#include "compare/metrics/counterparts.h"
#include "compare/running/reframe.h"

/* Of the object's side, as COCO allows for a shoulder or a wrist. */
static const double deviation = 0.12;
static const double visible = 0.5, visibility_tolerance = 0.1;
/* A user draws no hidden point, but a model may hide them all. */
static const double hidden_weight = 0.05;

static void claim(Claiming *claiming)
{
    const KeypointFields *keypoints = &claiming->layout->head.keypoints;
    if (keypoints->stride > 0)
        claim_fields(claiming, claim_new(claiming, &metric_keypoints),
                     (Field[]){keypoints->points, keypoints->visibility}, 2);
}

static const void *keep(Arena *arena, const Claim *claim, const Reading *reference,
                        const ReferenceOutputs *outputs)
{
    size_t count = head_keypoint_count(&claim->layout->head);
    ObjectList objects = objects_of(arena, &claim->layout->head, outputs);
    Keypoint *kept = ARENA_ARRAY(arena, Keypoint, objects.count * count);
    for (size_t i = 0; kept && i < objects.count * count; i++)
        kept[i] = reading_keypoint(reference, objects.items[i / count]->row, i % count);
    return kept;
}

static void add_keypoint(ObjectCredit *result, const ObjectPair *object, Keypoint want,
                         Keypoint got)
{
    const Box *box = &object->expected->box;
    double area = fmax((double)box->width * box->height, 1);
    double distance = hypotf(want.place.x - got.place.x, want.place.y - got.place.y);
    double likeness = exp(-distance * distance / (2 * area * deviation * deviation));
    bool was_visible = want.visibility >= visible, is_visible = got.visibility >= visible;
    bool has_flipped = was_visible != is_visible &&
                       !(fabsf(want.visibility - got.visibility) <= visibility_tolerance);
    double weight = object->weight * (was_visible || is_visible ? 1 : hidden_weight);
    if (!isfinite(want.place.x + want.place.y))
        return;
    result->weight += weight;
    result->credit += has_flipped || isnan(likeness) ? 0 : weight * likeness;
}

static Keypoint found_keypoint(const SamplePair *pair, const ObjectPair *object, size_t index)
{
    Keypoint found = reading_keypoint(pair->detector, object->row, index);
    if (pair->is_reframed)
        found.place = point_reframe(found.place, &pair->detector->run->pictures[object->image],
                                    &pair->pictures[object->image]);
    return found;
}

static const void *compare(Arena *arena, const Claim *claim, const void *kept, SamplePair *pair)
{
    const Head *head = &claim->layout->head;
    const Keypoint *expected = kept;
    size_t count = head_keypoint_count(head);
    ObjectCredit result = {.objects = objects_of(pair->scratch, head, pair->expected).count};
    ObjectPairList objects = objects_pair(head, pair);
    if (!pair->detector->fits || head_keypoint_count(&pair->detector->layout->head) != count)
        objects.count = 0;
    for (const ObjectPair *object = objects.items; objects.count-- > 0; object++)
        for (size_t i = 0; i < count; i++)
            add_keypoint(&result, object, expected[object->place * count + i],
                         found_keypoint(pair, object, i));
    return arena_copy(arena, &result, 1, sizeof result);
}

const Metric metric_keypoints = {
    .name = "keypoints",
    .kind = "detector",
    .meaning = "how near the keypoints stay, if they stay visible or hidden",
    .lack = "detects nothing",
    .claim = claim,
    .keep = keep,
    .compare = compare,
    .total = object_credit_total,
};

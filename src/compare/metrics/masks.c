/* The masks of a detector's objects, by their overlap. */
#include "outputs/masks.h"

#include "compare/metrics/counterparts.h"

/* A point whose chance lies this near to a half is right either way. */
static const float inside = 0.5F, tie = 0.05F;
/* A speck of a mask comes and goes at the least change. */
static const double least_points = MASK_POINTS / 20.0;

typedef struct {
    Rectangle window;
    float chances[MASK_POINTS];
} KeptMask;

static void claim(Claiming *claiming)
{
    const MaskFields *masks = &claiming->layout->head.masks;
    if (masks->kind != MASKS_NONE)
        claim_fields(claiming, claim_new(claiming, &metric_masks),
                     (Field[]){{masks->output, .count = 1}, masks->weights}, 2);
}

static const void *keep(Arena *arena, const Claim *claim, const Reading *reference,
                        const ReferenceOutputs *outputs)
{
    ObjectList objects = objects_of(arena, &claim->layout->head, outputs);
    KeptMask *kept = ARENA_ARRAY(arena, KeptMask, objects.count);
    for (size_t i = 0; kept && i < objects.count; i++) {
        kept[i].window = mask_window(reference, objects.items[i]);
        mask_read(kept[i].chances, reference, objects.items[i]->row, kept[i].window);
    }
    return kept;
}

static double mask_overlap(const float *expected, const float *actual)
{
    double joint = 0, differing = 0;
    for (size_t i = 0; i < MASK_POINTS; i++) {
        bool was_inside = expected[i] > inside, is_inside = actual[i] > inside;
        joint += was_inside || is_inside;
        differing += was_inside != is_inside && !(fabsf(expected[i] - actual[i]) <= tie);
    }
    return 1 - differing / fmax(joint, least_points);
}

/* Maps that move with their rows have no error of their own, so they show that of the masks. */
static TensorError *error_of_maps(const Layout *layout, const SamplePair *pair)
{
    for (size_t i = 0; layout->head.masks.kind == MASKS_FOR_EACH_ROW && i < layout->parts.count;
         i++)
        if (pair->is_head_paired && layout->parts.items[i].output == layout->head.masks.output)
            return &pair->parts[i];
    return NULL;
}

static const void *compare(Arena *arena, const Claim *claim, const void *kept, SamplePair *pair)
{
    const Head *head = &claim->layout->head;
    ObjectCredit result = {.objects = objects_of(pair->scratch, head, pair->expected).count};
    ObjectPairList objects = objects_pair(head, pair);
    TensorError *error = error_of_maps(claim->layout, pair);
    if (!pair->detector->fits || pair->detector->layout->head.masks.kind == MASKS_NONE)
        objects.count = 0;
    for (const ObjectPair *object = objects.items; objects.count-- > 0; object++) {
        const KeptMask *expected = (const KeptMask *)kept + object->place;
        float chances[MASK_POINTS];
        mask_read(chances, pair->detector, object->row, expected->window);
        result.credit += object->weight * mask_overlap(expected->chances, chances);
        result.weight += object->weight;
        if (error)
            tensor_error_add(error, expected->chances, chances, MASK_POINTS);
    }
    return arena_copy(arena, &result, 1, sizeof result);
}

const Metric metric_masks = {
    .name = "masks",
    .kind = "detector",
    .meaning = "the overlap of each object's mask with the original's",
    .lack = "detects nothing",
    .claim = claim,
    .keep = keep,
    .compare = compare,
    .total = object_credit_total,
};

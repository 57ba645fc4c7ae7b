/* Which of its anchors a detector's NMS keeps. The anchors themselves are judged as boxes. */
#include "compare/metrics/census.h"
#include "compare/metrics/counterparts.h"
#include "compare/running/reframe.h"
#include "outputs/formats/kept_rows.h"

/* An NMS may keep faint rows, which come and go; one that keeps this share of them still works. */
static const double sound_kept_share = 0.7, granted_rows = 4;

typedef struct {
    Census census;
    size_t expected, fewer, more; /* rows: of the reference, and of either model */
} SelectionResult;

static void claim(Claiming *claiming)
{
    const Field *kept = &claiming->layout->head.kept_rows.field;
    if (kept->count > 0)
        claim_fields(claiming, claim_new(claiming, &metric_selection), kept, 1);
}

static DetectionList kept_objects(Arena *arena, const Reading *reading, size_t image)
{
    const Head *head = &reading->layout->head;
    float faint = score_threshold(&head->scores) - THRESHOLD_MARGIN;
    if (!head->kept_rows.names_anchors)
        return (DetectionList){0};
    DetectionList kept = kept_rows_decode(arena, &head->kept_rows, reading, image);
    /* Without its class, a faint pick of another class looks like the same object again. */
    detections_thin(&kept, faint, !head->kept_rows.names_classes);
    return kept;
}

static const void *keep(Arena *arena, const Claim *claim, const Reading *reference,
                        const ReferenceOutputs *outputs)
{
    (void)claim;
    Arena scratch = {0};
    DetectionList *kept = ARENA_ARRAY(arena, DetectionList, outputs->image_count);
    for (size_t i = 0; kept && i < outputs->image_count; i++)
        kept[i] = detections_copy(arena, kept_objects(&scratch, reference, i));
    arena->failed |= scratch.failed;
    arena_free(&scratch);
    return kept;
}

static size_t count_rows(const Tensor *tensor, Field field)
{
    return tensor ? tensor->count / field.count : 0;
}

static const void *compare(Arena *arena, const Claim *claim, const void *kept, SamplePair *pair)
{
    const Head *head = &claim->layout->head;
    const DetectionList *expected = kept;
    Field field = head->kept_rows.field;
    size_t before = count_rows(pair->expected->excerpts[field.output].kept.tensor, field);
    size_t after = count_rows(pair->actual->outputs[field.output].tensor, field);
    SelectionResult result = {
        .expected = before, .fewer = MIN(before, after), .more = MAX(before, after)};
    for (size_t i = 0; i < pair->expected->image_count; i++) {
        DetectionList found = kept_objects(pair->scratch, pair->actual, i);
        if (pair->is_reframed && found.count > 0)
            detections_reframe(&found, &pair->actual->run->pictures[i], &pair->pictures[i]);
        census_add_image(&result.census, arena,
                         counterparts_find(pair->scratch, expected[i], found),
                         score_threshold(&head->scores));
    }
    return arena_copy(arena, &result, 1, sizeof result);
}

static Total total(Arena *scratch, const Claim *claim, const Compared *samples, size_t count)
{
    (void)claim;
    SelectionResult sum = {0};
    for (size_t i = 0; i < count; i++) {
        const SelectionResult *result = samples[i].result;
        census_merge(&sum.census, scratch, &result->census);
        sum.expected += result->expected;
        sum.fewer += result->fewer;
        sum.more += result->more;
    }
    double share = ((double)sum.fewer + granted_rows) / ((double)sum.more + granted_rows);
    double value =
        fmin(sum.census.objects > 0 ? census_agreement(&sum.census) : 1, share / sound_kept_share);
    return (Total){.value = value, .loss = pow(1 - value, 2), .evidence = sum.expected};
}

const Metric metric_selection = {
    .name = "selection",
    .kind = "detector",
    .meaning = "the share of objects that the NMS still keeps",
    .lack = "detects nothing",
    .claim = claim,
    .keep = keep,
    .compare = compare,
    .total = total,
};

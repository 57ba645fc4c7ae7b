/* A detector's second head, and each one after it: the worst of what the first is scored by. */
#include "compare/metrics/counterparts.h"
#include "compare/parts.h"

/* The detail of a claim. */
typedef struct {
    const Layout *layout;
    ClaimList claims;
} FurtherHead;

typedef struct {
    ReferenceOutputs outputs;
    const void **by_claim;
} KeptHead;

typedef struct {
    TensorError *parts;
    const void **by_claim;
} HeadResult;

static void claim_head(Claiming *claiming, const Layout *layout)
{
    static const Metric *const metrics[] = {&metric_boxes, &metric_keypoints, &metric_masks,
                                            &metric_attributes, &metric_selection};
    Claiming own = *claiming;
    own.layout = layout;
    own.claims = (ClaimList){0};
    for (size_t i = 0; i < COUNT_OF(metrics); i++)
        metrics[i]->claim(&own);
    Claim *all = claim_new(claiming, &metric_further_head);
    if (!all)
        return;
    all->detail =
        arena_copy(claiming->arena, &(FurtherHead){layout, own.claims}, 1, sizeof(FurtherHead));
    for (size_t i = 0; i < layout->outputs.count; i++)
        if (head_reads(&layout->head, i))
            claim_output(claiming, all, i);
}

static void claim(Claiming *claiming)
{
    for (const Layout *layout = claiming->layout->next; layout; layout = layout->next)
        claim_head(claiming, layout);
}

/* The claimed outputs of a reading, by their own layout. False if the arena fails. */
static bool read_again(Reading *own, Arena *arena, const Claim *claim, const Reading *reading)
{
    const Layout *layout = ((const FurtherHead *)claim->detail)->layout;
    ModelRun *run = arena_copy(arena, reading->run, 1, sizeof *run);
    Error seen_in_arena;
    if (!run)
        return false;
    run->outputs = (TensorList){0};
    for (size_t i = 0; i < layout->outputs.count; i++)
        VECTOR_PUSH(arena, &run->outputs,
                    (NamedTensor){layout->outputs.items[i].name,
                                  claim_has_output(claim, i) ? reading->outputs[i].tensor : NULL});
    return reading_make(own, arena, layout, run, NULL, &seen_in_arena) == STATUS_OK;
}

static const void *keep(Arena *arena, const Claim *claim, const Reading *reference,
                        const ReferenceOutputs *outputs)
{
    (void)outputs;
    const ClaimList *claims = &((const FurtherHead *)claim->detail)->claims;
    KeptHead kept = {.by_claim = ARENA_ARRAY(arena, const void *, claims->count)};
    Arena scratch = {0};
    Reading own;
    Error no_memory;
    arena->failed |=
        !read_again(&own, &scratch, claim, reference) ||
        reference_outputs_keep(&kept.outputs, arena, &own, false, &no_memory) != STATUS_OK;
    for (size_t i = 0; !arena->failed && i < claims->count; i++)
        if (claims->items[i]->metric->keep)
            kept.by_claim[i] =
                claims->items[i]->metric->keep(arena, claims->items[i], &own, &kept.outputs);
    arena_free(&scratch);
    return arena_copy(arena, &kept, 1, sizeof kept);
}

static const void *compare(Arena *arena, const Claim *claim, const void *kept, SamplePair *pair)
{
    const FurtherHead *head = claim->detail;
    const KeptHead *expected = kept;
    HeadResult result = {ARENA_ARRAY(arena, TensorError, head->layout->parts.count),
                         ARENA_ARRAY(arena, const void *, head->claims.count)};
    Reading actual;
    if (arena->failed || !read_again(&actual, pair->scratch, claim, pair->actual))
        return NULL;
    SamplePair own = *pair;
    own.expected = &expected->outputs;
    own.actual = &actual;
    own.parts = result.parts;
    own.is_head_paired = false;
    if (!pair_detect(&own, &actual))
        return NULL;
    for (size_t i = 0; i < head->claims.count; i++) {
        const Claim *inner = head->claims.items[i];
        if (inner->metric->compare)
            result.by_claim[i] = inner->metric->compare(arena, inner, expected->by_claim[i], &own);
    }
    parts_compare(result.parts, own.expected, &actual, own.is_head_paired);
    return arena_copy(arena, &result, 1, sizeof result);
}

static Total total(Arena *scratch, const Claim *claim, const Compared *samples, size_t count)
{
    const ClaimList *claims = &((const FurtherHead *)claim->detail)->claims;
    Compared *own = ARENA_ARRAY(scratch, Compared, count);
    Total sum = {.value = 1};
    for (size_t k = 0; own && k < claims->count; k++) {
        for (size_t i = 0; i < count; i++) {
            const HeadResult *result = samples[i].result;
            own[i] = (Compared){result->by_claim[k], result->parts};
        }
        Total one = claims->items[k]->metric->total(scratch, claims->items[k], own, count);
        if (one.evidence > 0)
            sum = (Total){fmin(sum.value, one.value), sum.loss + one.loss,
                          .evidence = sum.evidence > 0 ? sum.evidence : one.evidence};
    }
    /* It may be the level for objects of a size that the samples lack. */
    return sum.evidence > 0 ? sum : total_of_parts(claim, samples, count);
}

const Metric metric_further_head = {
    .name = "further-head",
    .kind = "detector",
    .meaning = "the share of another head's objects that stay the same",
    .lack = "detects nothing",
    .claim = claim,
    .keep = keep,
    .compare = compare,
    .total = total,
};

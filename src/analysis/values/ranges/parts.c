/* Building ranges from parts. */
#include "analysis/values/mixed.h"
#include "analysis/values/ranges/flow.h"

static const RangePart typical_part = {.interval = TYPICAL_INTERVAL};
const Range typical_range = {.whole = TYPICAL_INTERVAL, .parts = &typical_part, .part_count = 1};

static RangePart combine_parts(RangePart a, RangePart b, IntervalOperation *operation)
{
    return (RangePart){
        .interval = operation(a.interval, b.interval),
        .source = a.source == b.source ? a.source : NULL,
        .end = MAX(a.end, b.end),
        .is_constant = a.is_constant && b.is_constant,
    };
}

static bool parts_are_alike(const RangePart *a, const RangePart *b)
{
    return a->interval.low == b->interval.low && a->interval.high == b->interval.high &&
           a->interval.certainty == b->interval.certainty && a->is_constant == b->is_constant;
}

/* Merging the widest loses the least: it is the narrow parts that a scale erases. */
static void merge_widest(Draft *draft, RangePart part)
{
    RangePart *widest = &draft->parts[0];
    for (size_t i = 1; i < draft->count; i++)
        if (interval_span(draft->parts[i].interval) > interval_span(widest->interval))
            widest = &draft->parts[i];
    RangePart *other = widest == &draft->parts[0] ? &draft->parts[1] : &draft->parts[0];
    for (size_t i = 0; i < draft->count; i++)
        if (&draft->parts[i] != widest &&
            interval_span(draft->parts[i].interval) > interval_span(other->interval))
            other = &draft->parts[i];

    bool newcomer_is_wider = interval_span(part.interval) >= interval_span(other->interval);
    *widest = combine_parts(*widest, newcomer_is_wider ? part : *other, interval_hull);
    if (!newcomer_is_wider)
        *other = part;
    draft->axis = 0;
}

void draft_add(Draft *draft, RangePart part)
{
    RangePart *last = draft->count > 0 ? &draft->parts[draft->count - 1] : NULL;
    if (last && parts_are_alike(last, &part))
        *last = combine_parts(*last, part, interval_hull);
    else if (draft->count < MOST_RANGE_PARTS)
        draft->parts[draft->count++] = part;
    else
        merge_widest(draft, part);
}

Draft draft_of(const Range *range)
{
    Draft draft = {.count = range->part_count, .axis = range->axis};
    memcpy(draft.parts, range->parts, range->part_count * sizeof *range->parts);
    return draft;
}

static Range *draft_store(Ranges *ranges, const Draft *draft)
{
    Range range = {
        .whole = draft->parts[0].interval,
        .parts = arena_copy(ranges->arena, draft->parts, draft->count, sizeof *draft->parts),
        .part_count = draft->count,
        .axis = draft->count > 1 ? draft->axis : 0,
    };
    for (size_t i = 1; i < draft->count; i++)
        range.whole = interval_hull(range.whole, draft->parts[i].interval);
    return range.parts ? arena_copy(ranges->arena, &range, 1, sizeof range) : NULL;
}

const Range *draft_finish(Ranges *ranges, const Draft *draft)
{
    if (draft->count == 0 || (draft->count == 1 && parts_are_alike(draft->parts, &typical_part)))
        return &typical_range;
    const Range *range = draft_store(ranges, draft);
    return range ? range : &typical_range;
}

const Range *range_uniform(Ranges *ranges, Interval interval, bool is_constant)
{
    Draft draft = {.parts = {{.interval = interval, .is_constant = is_constant}}, .count = 1};
    return draft_finish(ranges, &draft);
}

RangePart range_as_part(const Range *range)
{
    RangePart part = range->parts[0];
    for (size_t i = 1; i < range->part_count; i++)
        part = combine_parts(part, range->parts[i], interval_hull);
    return part;
}

const Range *range_collapsed(Ranges *ranges, const Range *range)
{
    if (range->part_count == 1)
        return range;
    return range_uniform(ranges, range->whole, range_as_part(range).is_constant);
}

const Range *range_relocated(Ranges *ranges, const Range *range, int axis)
{
    if (axis == 0 && !range_is_mixed(NULL, range))
        return range_collapsed(ranges, range);
    if (range->axis == axis || range->axis == 0)
        return range;
    Draft draft = draft_of(range);
    draft.axis = axis;
    return draft_finish(ranges, &draft);
}

static int64_t extent_of(const Range *range)
{
    return range->parts[range->part_count - 1].end;
}

static Draft combine_aligned(const Range *a, const Range *b, IntervalOperation *operation)
{
    Draft draft = {.axis = a->axis};
    for (size_t i = 0, k = 0; i < a->part_count && k < b->part_count;) {
        RangePart part = combine_parts(a->parts[i], b->parts[k], operation);
        part.end = MIN(a->parts[i].end, b->parts[k].end);
        draft_add(&draft, part);
        i += a->parts[i].end == part.end;
        k += b->parts[k].end == part.end;
    }
    return draft;
}

/* When two ranges are divided differently, the one with more to lose keeps its parts. */
static int claim_to_parts(const Range *range)
{
    if (range->part_count == 1)
        return 0;
    if (range_as_part(range).is_constant)
        return 1;
    return range_is_mixed(NULL, range) ? 3 : 2;
}

const Range *range_combined(Ranges *ranges, const Range *a, const Range *b,
                            IntervalOperation *operation)
{
    Draft draft;
    if (a->axis != 0 && a->axis == b->axis && extent_of(a) == extent_of(b)) {
        draft = combine_aligned(a, b, operation);
        return draft_finish(ranges, &draft);
    }
    bool keeps_a = claim_to_parts(a) >= claim_to_parts(b);
    RangePart other = range_as_part(keeps_a ? b : a);
    other.end = 0;
    draft = draft_of(keeps_a ? a : b);
    for (size_t i = 0; i < draft.count; i++) {
        RangePart *part = &draft.parts[i];
        *part = combine_parts(keeps_a ? *part : other, keeps_a ? other : *part, operation);
    }
    return draft_finish(ranges, &draft);
}

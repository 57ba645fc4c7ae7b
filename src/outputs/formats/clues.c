#include "outputs/formats/clues.h"

static const double most_probability = 1.01;

Selection selection_behind(const Evidence *evidence, const Outlet *outlet)
{
    if (trace_reaches(evidence->tracer, outlet->value, "NonMaxSuppression"))
        return SELECTION_NMS;
    return trace_reaches(evidence->tracer, outlet->value, "TopK") ? SELECTION_TOP_K
                                                                  : SELECTION_NONE;
}

const char *selection_title(Selection selection)
{
    return selection == SELECTION_NMS ? "detector with built-in NMS" : "end-to-end detector";
}

Task task_of(const Evidence *evidence, size_t extras)
{
    if (extras == 0)
        return TASK_DETECT;
    for (size_t i = 0; i < evidence->outlets.count; i++) {
        const Outlet *prototypes = &evidence->outlets.items[i];
        if (prototypes->rank == IMAGE_RANK && prototypes->dims[1] == (int64_t)extras)
            return TASK_SEGMENT;
    }
    if (same_string(evidence->task, "segment"))
        return TASK_SEGMENT;
    return extras == 1 ? TASK_ORIENTED : TASK_POSE;
}

Interval outlet_interval(const Evidence *evidence, const Outlet *outlet)
{
    return range_of(evidence->tracer->ranges, outlet->value)->whole;
}

bool is_probability(Interval interval)
{
    return interval.certainty == CERTAINTY_PROVEN && interval.low >= 0 &&
           interval.high <= most_probability;
}

const Segment *segment_between(const Segments *segments, size_t begin, size_t end)
{
    for (size_t i = 0; i < segments->count; i++)
        if (segments->items[i].end == end && (i > 0 ? segments->items[i - 1].end : 0) == begin)
            return &segments->items[i];
    return NULL;
}

bool has_score_at(const Segments *segments, size_t offset)
{
    const Segment *score = segment_between(segments, offset, offset + 1);
    return score && is_probability(score->interval);
}

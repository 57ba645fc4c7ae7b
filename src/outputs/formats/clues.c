#include "outputs/formats/clues.h"

#include "outputs/formats/spelling.h"

enum { MOST_QUERIES = 900 };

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

bool rows_begin_head(Head *head, Columns *columns, const Evidence *evidence, const Outlet *outlet,
                     int axis)
{
    bool has_unit_axis =
        outlet->rank == IMAGE_RANK && axis == -1 && (outlet->dims[1] == 1 || outlet->dims[2] == 1);
    if ((outlet->rank != 2 && outlet->rank != ROWS_RANK && !has_unit_axis) ||
        !columns_along(columns, evidence, outlet->index, axis) || columns->all.count < BOX_FIELDS)
        return false;
    Selection selection = selection_behind(evidence, outlet);
    size_t rows = 0;
    for (size_t run = 0; run < columns->run_count; run++)
        rows = MAX(rows, rows_count(&columns->runs[run]) / run_batch(&evidence->runs.items[run]));
    bool are_counted = trace_reaches(evidence->tracer, outlet->value, "NonZero");
    bool are_queries = are_counted || (rows <= MOST_QUERIES &&
                                       !trace_ends_in_conv(evidence->tracer, outlet->value));
    *head = (Head){.title = selection_title(selection),
                   .has_anchors = selection == SELECTION_NONE && !are_queries,
                   .is_flat = outlet->rank == 2};
    if (head->has_anchors)
        head->title = "anchor-free detector";
    /* A classifier's best classes are one row behind a TopK. */
    bool may_be_few =
        selection == SELECTION_NMS || are_counted || (selection == SELECTION_TOP_K && rows > 1);
    return rows >= LEAST_ANCHORS || (axis == -1 && may_be_few);
}

bool may_be_box(const Columns *columns, size_t offset)
{
    size_t in_pixels = 0, whole = 0;
    for (size_t i = offset; i < offset + BOX_FIELDS; i++) {
        in_pixels += columns->items[i].greatest > MOST_FRACTION;
        whole += columns->items[i].is_whole;
    }
    return columns->all.count == BOX_FIELDS || in_pixels == BOX_FIELDS || in_pixels + whole == 0;
}

Interval outlet_interval(const Evidence *evidence, const Outlet *outlet)
{
    return range_of(evidence->tracer->ranges, outlet->value)->whole;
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
    return score && interval_is_probability(score->interval);
}

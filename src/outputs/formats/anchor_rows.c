/* A row for each anchor: a box, perhaps an objectness, and a score for each class. */
#include "outputs/formats/clues.h"
#include "outputs/formats/decode.h"
#include "outputs/formats/formats.h"

enum { LEAST_ANCHORS = 16 };

/* Boxes in pixels span at least this; a learned layer's own output is taken to span less. */
static const double least_pixel_span = 31;

/* How many probabilities follow four fields that are in pixels. */
static size_t count_scores(const Segments *segments)
{
    size_t i = 0, end = BOX_FIELDS;
    for (; i < segments->count && segments->items[i].end <= BOX_FIELDS; i++)
        if (!(interval_span(segments->items[i].interval) >= least_pixel_span))
            return 0;
    if (i == 0 || segments->items[i - 1].end != BOX_FIELDS)
        return 0;
    for (; i < segments->count && is_probability(segments->items[i].interval); i++)
        end = segments->items[i].end;
    return end - BOX_FIELDS;
}

/* Without class names to count: heads with an objectness put fields last, and have no DFL. */
static bool has_objectness(const Evidence *evidence, const Outlet *outlet, const Segments *segments,
                           size_t scores)
{
    if (scores == evidence->classes || scores == evidence->classes + 1)
        return scores > MAX(evidence->classes, 1);
    return scores > 1 && segments->axis == -1 &&
           (has_score_at(segments, BOX_FIELDS) ||
            !trace_reaches(evidence->tracer, outlet->value, "Softmax"));
}

/* When dataflow cannot tell, the metadata's task and classes must account for every field. */
static int axis_by_metadata(const Evidence *evidence, const Outlet *outlet)
{
    int64_t least = BOX_FIELDS + (int64_t)evidence->classes;
    for (int axis = -2; evidence->says_detector && evidence->classes > 0 && axis < 0; axis++) {
        int64_t fields = outlet_size(outlet, axis),
                rows = outlet_size(outlet, axis == -1 ? -2 : -1);
        if (same_string(evidence->task, "detect") ? fields == least
                                                  : fields > least && (rows < 0 || rows > fields))
            return axis;
    }
    return 0;
}

/* YOLOv5 names no task. Some of its exports decode in place, which hides the parts. */
static bool says_anchor_based(const Evidence *evidence, const Outlet *outlet)
{
    return evidence->classes > 0 && evidence->says_stride &&
           outlet_size(outlet, -1) == BOX_FIELDS + 1 + (int64_t)evidence->classes &&
           !evidence->task[0] &&
           interval_span(outlet_interval(evidence, outlet)) >= least_pixel_span;
}

static bool recognize(Head *head, const Evidence *evidence, const Outlet *outlet)
{
    if (outlet->rank != ROWS_RANK)
        return false;
    Segments segments = trace_segments(evidence->tracer, outlet->value);
    size_t scores = segments.axis >= -2 ? count_scores(&segments) : 0;
    bool is_traced = scores > 0 && selection_behind(evidence, outlet) == SELECTION_NONE;
    bool is_declared_based = !is_traced && says_anchor_based(evidence, outlet);
    int axis = is_traced           ? segments.axis
               : is_declared_based ? -1
                                   : axis_by_metadata(evidence, outlet);
    int64_t rows = axis < 0 ? outlet_size(outlet, axis == -1 ? -2 : -1) : 0;
    if (rows != UNKNOWN_SIZE && rows < LEAST_ANCHORS)
        return false;
    bool is_based =
        is_traced ? has_objectness(evidence, outlet, &segments, scores) : is_declared_based;
    size_t fields =
        is_traced ? segments.items[segments.count - 1].end : (size_t)outlet_size(outlet, axis);
    *head = (Head){.title = is_based ? "anchor-based detector" : "anchor-free detector",
                   .axis = axis,
                   .classes = is_traced ? scores - is_based : evidence->classes,
                   .box = {outlet->index, 0, fields},
                   .score = {outlet->index, BOX_FIELDS + is_based, fields},
                   .objectness = {outlet->index, BOX_FIELDS, is_based ? fields : 0},
                   .is_dense = true,
                   .has_corners = trace_corner_boxes(outlet->value),
                   .is_normalized = is_probability(outlet_interval(evidence, outlet))};
    head->extra = head->score.offset + head->classes;
    head->task = task_of(evidence, fields - head->extra);
    return true;
}

const BoxFormat format_anchor_rows = {"anchor-rows", recognize, decode_anchors};

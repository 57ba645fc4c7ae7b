/* A row for each anchor: a box, perhaps an objectness, and a score for each class. */
#include "outputs/formats/clues.h"
#include "outputs/formats/decode.h"
#include "outputs/formats/formats.h"

/* Boxes in pixels span at least this; a learned layer's own output is taken to span less. */
static const double least_pixel_span = 31;

static const double least_background_share = 0.9;

/* How many probabilities follow four fields that are in pixels. */
static size_t count_scores(const Segments *segments)
{
    size_t i = 0, end = BOX_FIELDS;
    for (; i < segments->count && segments->items[i].end <= BOX_FIELDS; i++)
        if (!(interval_span(segments->items[i].interval) >= least_pixel_span))
            return 0;
    if (i == 0 || segments->items[i - 1].end != BOX_FIELDS)
        return 0;
    for (; i < segments->count && interval_is_probability(segments->items[i].interval); i++)
        end = segments->items[i].end;
    return end - BOX_FIELDS;
}

static bool has_objectness(const Evidence *evidence, const Outlet *outlet, const Segments *segments,
                           const Columns *columns, Field field)
{
    size_t scores = field.count;
    if (scores == evidence->classes || scores == evidence->classes + 1)
        return scores > MAX(evidence->classes, 1);
    Objectness seen = columns ? columns_begin_with_objectness(columns, field, SCORES_AS_THEY_ARE)
                              : OBJECTNESS_UNKNOWN;
    if (seen != OBJECTNESS_UNKNOWN)
        return seen == OBJECTNESS_YES;
    /* Heads with an objectness put fields last, and have no DFL. */
    return scores > 1 && segments->axis == -1 &&
           (has_score_at(segments, BOX_FIELDS) ||
            !trace_nearest(evidence->tracer, outlet->value, "Softmax"));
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

/* Beside boxes in pixels, several fields that only hold probabilities are more classes. */
static Field with_unproven_scores(Field proven, const Columns *columns)
{
    Field all = field_part(columns->all, BOX_FIELDS, columns->all.count - BOX_FIELDS);
    return all.count > proven.count + 1 && column_is_probability(columns_pool(columns, all))
               ? all
               : proven;
}

static bool recognize(Head *head, const Evidence *evidence, const Outlet *outlet)
{
    if (outlet->rank != ROWS_RANK || !element_is_float(outlet->element))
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
    size_t fields =
        is_traced ? segments.items[segments.count - 1].end : (size_t)outlet_size(outlet, axis);
    Field all = {outlet->index, {axis, .fields = fields}, 0, fields};
    Field score =
        field_part(all, BOX_FIELDS, is_traced ? scores : evidence->classes + is_declared_based);
    Columns seen;
    const Columns *columns = columns_of_field(&seen, evidence, all) ? &seen : NULL;
    if (columns && evidence->classes == 0)
        score = with_unproven_scores(score, columns);
    *head =
        (Head){.title = "anchor-free detector",
               .box = field_part(all, 0, BOX_FIELDS),
               .spelling = trace_corner_boxes(outlet->value) ? BOX_TWO_CORNERS : BOX_CENTRE_SIZE,
               .is_normalized = interval_is_probability(outlet_interval(evidence, outlet)),
               .scores = {.classes = score},
               .has_anchors = selection_behind(evidence, outlet) == SELECTION_NONE};
    if (columns && score.count != evidence->classes)
        head->scores = columns_as_scores(columns, score, least_background_share);
    head->classes = score_classes(&head->scores);
    if (!head->has_anchors)
        head->title = selection_title(SELECTION_TOP_K);
    if (head->scores.background == BACKGROUND_NONE &&
        (is_traced ? has_objectness(evidence, outlet, &segments, columns, score)
                   : is_declared_based))
        head_take_objectness(head);
    /* Metadata may be that of a model which this one was cut from. */
    Column pool = columns ? columns_pool(columns, score) : (Column){0};
    return is_traced || pool.least > pool.greatest || column_is_probability(pool);
}

const BoxFormat format_anchor_rows = {"anchor-rows", recognize, decode_scored, .knows_boxes = true};

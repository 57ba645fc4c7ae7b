#include "outputs/head.h"

#include "analysis/flow/quantized.h"
#include "ir/query.h"
#include "outputs/evidence.h"

enum {
    ROWS_RANK = 3,
    SELECTED_FIELDS = BOX_FIELDS + 2,
    LEAST_ANCHORS = 16,
    LEAST_UNLABELLED_CLASSES = 10, /* fewer bare logits are as likely a regression */
};

/* Boxes in pixels span at least this; a learned layer's own output is taken to span less. */
static const double least_pixel_span = 31, most_probability = 1.01;

static int64_t size_at(const Outlet *outlet, int axis)
{
    return outlet->dims[(int)outlet->rank + axis];
}

static bool is_probability(Interval interval)
{
    return interval.certainty == CERTAINTY_PROVEN && interval.low >= 0 &&
           interval.high <= most_probability;
}

static Interval interval_of(const Evidence *evidence, const Outlet *outlet)
{
    return range_of(evidence->tracer->ranges, outlet->value)->whole;
}

/* By what follows the scores or the class in a row. */
static Task task_of(const Evidence *evidence, size_t extras)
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

static HeadKind selection_behind(const Evidence *evidence, const Outlet *outlet)
{
    if (trace_reaches(evidence->tracer, outlet->value, "NonMaxSuppression"))
        return HEAD_BUILT_IN_NMS;
    return trace_reaches(evidence->tracer, outlet->value, "TopK") ? HEAD_END_TO_END : HEAD_NONE;
}

static const Segment *segment_between(const Segments *segments, size_t begin, size_t end)
{
    for (size_t i = 0; i < segments->count; i++)
        if (segments->items[i].end == end && (i > 0 ? segments->items[i - 1].end : 0) == begin)
            return &segments->items[i];
    return NULL;
}

static bool has_score_at(const Segments *segments, size_t offset)
{
    const Segment *score = segment_between(segments, offset, offset + 1);
    return score && is_probability(score->interval);
}

static bool is_cast(const Value *value)
{
    return value && node_is(value->producer, "Cast");
}

/* The range of a score may be lost on the way; a class still shows by having been an integer. */
static bool joins_box_score_class(const Node *concat, const Segments *segments)
{
    if (!segment_between(segments, BOX_FIELDS, BOX_FIELDS + 1) ||
        !segment_between(segments, BOX_FIELDS + 1, SELECTED_FIELDS))
        return false;
    return has_score_at(segments, BOX_FIELDS) ||
           (segments->items[0].end == BOX_FIELDS && !is_cast(node_operand(concat, 1)) &&
            is_cast(node_operand(concat, 2)));
}

/* Rows of box, score and class; or, as YOLOv7 writes them, of image, box, class and score. */
static bool find_selected_rows(Head *head, const Evidence *evidence, const Outlet *outlet)
{
    if (outlet->rank < 2 || outlet->rank > ROWS_RANK || size_at(outlet, -1) < SELECTED_FIELDS)
        return false;
    HeadKind kind = selection_behind(evidence, outlet);
    if (kind == HEAD_NONE)
        return false;
    size_t fields = (size_t)size_at(outlet, -1);
    const Node *concat = trace_row_concat(evidence->tracer, outlet->value, fields);
    Segments segments = concat ? concat_segments(evidence->tracer, concat) : (Segments){0};
    *head = (Head){kind, .axis = -1, .classes = evidence->classes, .is_flat = outlet->rank == 2};
    head->has_batch_field = head->is_flat && segment_between(&segments, 0, 1) &&
                            has_score_at(&segments, SELECTED_FIELDS);
    bool is_traced = concat && joins_box_score_class(concat, &segments);
    if (!head->has_batch_field && !is_traced && !evidence->says_selecting)
        return false;
    head->box = (Field){outlet->index, head->has_batch_field, fields};
    head->score =
        (Field){outlet->index, head->has_batch_field ? SELECTED_FIELDS : BOX_FIELDS, fields};
    head->class_index = (Field){outlet->index, BOX_FIELDS + 1, fields};
    head->extra = SELECTED_FIELDS + head->has_batch_field;
    head->task = task_of(evidence, fields - head->extra);
    head->has_corners = head->task != TASK_ORIENTED;
    return true;
}

/* As MMYOLO exports them: classes in an output of their own, and perhaps the scores too. */
static bool find_selected_columns(Head *head, const Evidence *evidence, const Outlet *boxes)
{
    if (boxes->rank != ROWS_RANK || size_at(boxes, -1) < BOX_FIELDS ||
        size_at(boxes, -1) > BOX_FIELDS + 1)
        return false;
    size_t fields = (size_t)size_at(boxes, -1);
    *head = (Head){selection_behind(evidence, boxes), .axis = -1,      .classes = evidence->classes,
                   .box = {boxes->index, 0, fields},  .extra = fields, .has_corners = true};
    if (fields > BOX_FIELDS)
        head->score = (Field){boxes->index, BOX_FIELDS, fields};
    for (size_t i = 0; i < evidence->outlets.count; i++) {
        const Outlet *column = &evidence->outlets.items[i];
        if (column->rank != 2 || column->dims[1] != boxes->dims[1])
            continue;
        if (element_is_integer(column->element))
            head->class_index = (Field){i, 0, 1};
        else if (fields == BOX_FIELDS)
            head->score = (Field){i, 0, 1};
    }
    return head->kind == HEAD_BUILT_IN_NMS && head->score.fields > 0 &&
           head->class_index.fields > 0;
}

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
        int64_t fields = size_at(outlet, axis), rows = size_at(outlet, axis == -1 ? -2 : -1);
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
           size_at(outlet, -1) == BOX_FIELDS + 1 + (int64_t)evidence->classes &&
           !evidence->task[0] && interval_span(interval_of(evidence, outlet)) >= least_pixel_span;
}

static bool find_anchor_rows(Head *head, const Evidence *evidence, const Outlet *outlet)
{
    if (outlet->rank != ROWS_RANK)
        return false;
    Segments segments = trace_segments(evidence->tracer, outlet->value);
    size_t scores = segments.axis >= -2 ? count_scores(&segments) : 0;
    bool is_traced = scores > 0 && selection_behind(evidence, outlet) == HEAD_NONE;
    bool is_declared_based = !is_traced && says_anchor_based(evidence, outlet);
    int axis = is_traced           ? segments.axis
               : is_declared_based ? -1
                                   : axis_by_metadata(evidence, outlet);
    int64_t rows = axis < 0 ? size_at(outlet, axis == -1 ? -2 : -1) : 0;
    if (rows != UNKNOWN_SIZE && rows < LEAST_ANCHORS)
        return false;
    bool is_based =
        is_traced ? has_objectness(evidence, outlet, &segments, scores) : is_declared_based;
    size_t fields =
        is_traced ? segments.items[segments.count - 1].end : (size_t)size_at(outlet, axis);
    *head = (Head){is_based ? HEAD_ANCHOR_BASED : HEAD_ANCHOR_FREE,
                   .axis = axis,
                   .classes = is_traced ? scores - is_based : evidence->classes,
                   .box = {outlet->index, 0, fields},
                   .score = {outlet->index, BOX_FIELDS + is_based, fields},
                   .has_corners = trace_corner_boxes(outlet->value),
                   .is_normalized = is_probability(interval_of(evidence, outlet))};
    head->extra = head->score.offset + head->classes;
    head->task = task_of(evidence, fields - head->extra);
    return true;
}

/* Corners in one output and scores in another, as YOLO-NAS and DAMO-YOLO have them. */
static bool find_anchor_columns(Head *head, const Evidence *evidence, const Outlet *boxes)
{
    if (boxes->rank != ROWS_RANK || size_at(boxes, -1) != BOX_FIELDS ||
        !trace_corner_boxes(boxes->value))
        return false;
    for (size_t i = 0; i < evidence->outlets.count; i++) {
        const Outlet *scores = &evidence->outlets.items[i];
        if (scores == boxes || scores->rank != ROWS_RANK || scores->dims[1] != boxes->dims[1] ||
            scores->dims[2] < 1 || !is_probability(interval_of(evidence, scores)))
            continue;
        size_t classes = (size_t)scores->dims[2];
        *head = (Head){HEAD_ANCHOR_FREE,         .axis = -1,
                       .classes = classes,       .box = {boxes->index, 0, BOX_FIELDS},
                       .score = {i, 0, classes}, .extra = BOX_FIELDS,
                       .has_corners = true};
        return true;
    }
    return false;
}

static bool ends_in_layer(const Value *value)
{
    const Node *node = trace_maker(value);
    if (node_has_trait(node, OP_RESHAPES))
        node = trace_maker(node_input(node, 0));
    if (same_string(node_float_op(node), "GlobalAveragePool"))
        node = trace_maker(node_operand(node, 0));
    if (same_string(node_float_op(node), "Add"))
        return node_is_weighted(trace_maker(node_operand(node, 0))) ||
               node_is_weighted(trace_maker(node_operand(node, 1)));
    return node_is_weighted(node);
}

static bool find_classes(Head *head, const Evidence *evidence, const Outlet *outlet)
{
    bool is_vector = outlet->rank == 2 || (outlet->rank == IMAGE_RANK && size_at(outlet, -1) == 1 &&
                                           size_at(outlet, -2) == 1);
    if (evidence->outlets.count != 1 || !is_vector || outlet->dims[1] < 2)
        return false;
    size_t classes = (size_t)outlet->dims[1];
    *head = (Head){HEAD_CLASSIFIER, .axis = 1 - (int)outlet->rank, .classes = classes,
                   .score = {0, 0, classes}};
    return same_string(evidence->task, "classify") || evidence->classes == classes ||
           range_of(evidence->tracer->ranges, outlet->value)->is_distribution ||
           node_is(trace_maker(outlet->value), "LogSoftmax") ||
           (evidence->sees_images && classes >= LEAST_UNLABELLED_CLASSES &&
            ends_in_layer(outlet->value));
}

Head head_recognize(Tracer *tracer)
{
    /* A detector has few outputs, and each try may search the whole graph. */
    enum { MOST_TRIED = 8 };
    Evidence evidence = evidence_gather(tracer);
    Head head;
    for (size_t i = 0; i < MIN(evidence.outlets.count, MOST_TRIED); i++) {
        const Outlet *outlet = &evidence.outlets.items[i];
        if (!element_is_float(outlet->element))
            continue;
        if (find_classes(&head, &evidence, outlet))
            return head;
        if (evidence.sees_images && (find_selected_rows(&head, &evidence, outlet) ||
                                     find_selected_columns(&head, &evidence, outlet) ||
                                     find_anchor_rows(&head, &evidence, outlet) ||
                                     find_anchor_columns(&head, &evidence, outlet)))
            return head;
    }
    return (Head){.kind = HEAD_NONE};
}

const char *head_describe(Arena *arena, const Head *head)
{
    static const char *const kinds[] = {
        [HEAD_NONE] = "",
        [HEAD_CLASSIFIER] = "classifier",
        [HEAD_ANCHOR_FREE] = "anchor-free detector",
        [HEAD_ANCHOR_BASED] = "anchor-based detector",
        [HEAD_END_TO_END] = "end-to-end detector",
        [HEAD_BUILT_IN_NMS] = "detector with built-in NMS",
    };
    static const char *const tasks[] = {[TASK_DETECT] = "",
                                        [TASK_SEGMENT] = ", masks",
                                        [TASK_POSE] = ", keypoints",
                                        [TASK_ORIENTED] = ", oriented boxes"};
    if (head->classes == 0)
        return arena_printf(arena, "%s%s", kinds[head->kind], tasks[head->task]);
    return arena_printf(arena, "%s%s, %zu class%s", kinds[head->kind], tasks[head->task],
                        head->classes, head->classes == 1 ? "" : "es");
}

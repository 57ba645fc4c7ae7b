/*
 * Rows with a probability or a logit for each class, beside the boxes or in an output of their own,
 * as DETR, RF-DETR, YOLO-NAS and SSD give them. The values tell which is which.
 */
#include "outputs/formats/clues.h"
#include "outputs/formats/decode.h"
#include "outputs/formats/formats.h"
#include "outputs/formats/spelling.h"

/* Even in a crowd, half of the rows see no object. */
static const double least_background_share = 0.5;
/* So the means of scores lie below these. */
static const double faint_logit = -1, faint_probability = 0.2;

static size_t count_probabilities(const Columns *columns, size_t begin, size_t end)
{
    size_t count = 0;
    while (begin + count < end && column_is_probability(columns->items[begin + count]))
        count++;
    return count;
}

static bool is_faint(const Columns *columns, const ScoreFields *scores)
{
    double mean = columns_pool(columns, scores->classes).mean;
    return scores->background != BACKGROUND_NONE ||
           mean < (scores->scale == SCORES_AS_THEY_ARE ? faint_probability : faint_logit);
}

static bool find_in_row(Head *head, const Evidence *evidence, const Columns *columns)
{
    size_t begin = head->box.offset == 0 ? head->box.count : 0;
    size_t end = head->box.offset == 0 ? columns->all.count : head->box.offset;
    if (count_probabilities(columns, begin, end) == 0 &&
        count_probabilities(columns, begin + 1, end) > 0)
        begin++; /* past an angle */
    size_t count = count_probabilities(columns, begin, end), said = evidence->classes;
    count = count > 0 ? count : end - begin;
    Field part = field_part(columns->all, begin, said > 0 && count > said + 1 ? said : count);
    if (part.count == 0)
        return false;
    head->scores = columns_as_scores(columns, part, least_background_share);
    /* Small numbers of any kind look like a box in fractions, or like logits. */
    bool is_plain = columns_pool(columns, head->box).greatest > MOST_FRACTION &&
                    head->scores.scale == SCORES_AS_THEY_ARE;
    if (!is_plain && !evidence->says_detector && !is_faint(columns, &head->scores))
        return false;
    if (head->has_anchors && head->scores.background == BACKGROUND_NONE && part.count != said &&
        columns_begin_with_objectness(columns, part, head->scores.scale) == OBJECTNESS_YES)
        head_take_objectness(head);
    return true;
}

static bool is_keypoints_visibility(const Evidence *evidence, size_t count)
{
    for (size_t i = 0; count > 1 && i < evidence->outlets.count; i++) {
        const Outlet *points = &evidence->outlets.items[i];
        if (points->rank == IMAGE_RANK && points->dims[2] == (int64_t)count && points->dims[3] <= 3)
            return true;
    }
    return false;
}

/* Probabilities before logits, and those of many classes before an objectness. */
static bool find_beside(Head *head, const Evidence *evidence, const Columns *boxes)
{
    ScoreFields *best = &head->scores;
    Field single = {0};
    Columns beside;
    bool has_twin = has_twin_head(evidence, boxes);
    *best = (ScoreFields){0};
    for (size_t i = 0; i < evidence->outlets.count; i++) {
        if (i == boxes->all.output || !columns_beside(&beside, evidence, i, boxes) ||
            beside.all.form.spans || (has_twin && are_bare_boxes(&beside)) ||
            is_keypoints_visibility(evidence, beside.all.count))
            continue;
        ScoreFields scores = columns_as_scores(&beside, beside.all, least_background_share);
        Column pool = columns_pool(&beside, beside.all);
        bool are_probable = scores.scale == SCORES_AS_THEY_ARE;
        if (!element_is_float(beside.runs->tensor->type) || (!are_probable && pool.least >= 0))
            continue;
        if (has_twin) {
            *best = scores;
            return true;
        }
        if (are_probable && beside.all.count == 1)
            single = beside.all;
        bool is_better =
            are_probable
                ? best->scale != SCORES_AS_THEY_ARE || best->classes.count == 1
                : best->scale != SCORES_AS_THEY_ARE && is_faint(&beside, &scores) && pool.mean < 0;
        if (best->classes.count == 0 || is_better)
            *best = scores;
    }
    if (best->classes.count > 1)
        best->objectness = single;
    return best->classes.count > 0;
}

static bool recognize_along(Head *head, const Evidence *evidence, const Outlet *outlet, int axis)
{
    Columns columns;
    if (!rows_begin_head(head, &columns, evidence, outlet, axis))
        return false;
    size_t fields = columns.all.count;
    Field polygon =
        fields > POLYGON_FIELDS ? box_at(&columns, fields - POLYGON_FIELDS) : (Field){0};
    const Field boxes[] = {box_at(&columns, 0), polygon.count == POLYGON_FIELDS
                                                    ? polygon
                                                    : box_at(&columns, fields - BOX_FIELDS)};
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        head->box = boxes[i];
        if (!may_be_box(&columns, head->box.offset) || !spreads_over_picture(&columns, head->box))
            continue;
        if (find_in_row(head, evidence, &columns) ||
            (fields <= head->box.count + 1 && find_beside(head, evidence, &columns))) {
            head->classes = score_classes(&head->scores);
            if (head->has_anchors && head->scores.background != BACKGROUND_NONE)
                head->title = "anchor-based detector";
            return true;
        }
    }
    return false;
}

static bool recognize_fields_last(Head *head, const Evidence *evidence, const Outlet *outlet)
{
    return recognize_along(head, evidence, outlet, -1);
}

static bool recognize_rows_last(Head *head, const Evidence *evidence, const Outlet *outlet)
{
    return recognize_along(head, evidence, outlet, -2);
}

const BoxFormat format_scored_rows = {"scored-rows", recognize_fields_last,
                                      .decode = decode_scored};
const BoxFormat format_scored_columns = {"scored-columns", recognize_rows_last,
                                         .decode = decode_scored};

#include "outputs/formats/extras.h"

#include "outputs/columns.h"
#include "outputs/formats/kept_rows.h"
#include "outputs/formats/spelling.h"

enum { LEAST_MASK_SIDE = 7 };

static const double most_radians = 2 * M_PI + 0.1, most_degrees = 366;
/* Of the keypoints: those that lie within a box's length of its centre. */
static const double least_near_share = 0.6, doubtful = 0.9;

typedef struct {
    Head *head;
    const Evidence *evidence;
    BestRowList rows;
} Finder;

static bool says_task(const Finder *finder, const char *task)
{
    return same_string(finder->evidence->task, task);
}

static bool take_prototypes(const Finder *finder, Field weights)
{
    const Evidence *evidence = finder->evidence;
    for (size_t i = 0; weights.count > 1 && i < evidence->outlets.count; i++) {
        const Outlet *maps = &evidence->outlets.items[i];
        if (maps->rank != IMAGE_RANK || i == weights.output || head_reads(finder->head, i))
            continue;
        bool are_first = maps->dims[1] == (int64_t)weights.count;
        if (are_first || maps->dims[3] == (int64_t)weights.count) {
            finder->head->masks =
                (MaskFields){MASKS_FROM_PROTOTYPES, i, weights, !are_first, SCORES_BY_SIGMOID};
            return true;
        }
    }
    return false;
}

/* Oriented boxes are a centre and a size. `columns` is NULL where there are no values. */
static bool take_angle(const Finder *finder, Field field, const Columns *columns)
{
    Head *head = finder->head;
    if (field.count != 1 || field.output != head->box.output || head_is_oriented(head))
        return false;
    Column angle = columns ? best_rows_column(&finder->rows, columns, field.offset) : (Column){0};
    double reach = fmax(-angle.least, angle.greatest);
    bool is_in_degrees = reach > most_radians;
    /* An age or a distance looks like degrees too, but does not stand right behind the box. */
    bool looks_right = is_in_degrees
                           ? reach <= most_degrees && field.offset == head->box.offset + BOX_FIELDS
                           : columns && !columns->items[field.offset].is_whole;
    if (columns && !says_task(finder, "obb") && (!looks_right || head->spelling == BOX_TWO_CORNERS))
        return false;
    head->angle = field;
    head->is_in_degrees = is_in_degrees;
    head->spelling = BOX_CENTRE_SIZE;
    return true;
}

static double share_near_boxes(const Finder *finder, const Columns *columns,
                               const KeypointFields *keypoints)
{
    double all = 0, near = 0;
    for (size_t k = 0; k < finder->rows.count; k++) {
        const BestRow *best = &finder->rows.items[k];
        const OutputRows *run = &columns->runs[best->run];
        ImageSize unit = keypoints->are_normalized ? best->reading->size : (ImageSize){1, 1};
        Box box = best->detection.box;
        for (size_t i = 0; i < keypoints->points.count; i += keypoints->stride) {
            size_t field = keypoints->points.offset + i;
            float x = rows_at(run, best->detection.row, field) * (float)unit.width;
            float y = rows_at(run, best->detection.row, field + 1) * (float)unit.height;
            all++;
            near += fmaxf(fabsf(x - box.x), fabsf(y - box.y)) <= fmaxf(box.width, box.height);
        }
    }
    return near / MAX(all, 1);
}

static KeypointFields as_keypoints(const Finder *finder, Field field, size_t stride,
                                   const Columns *columns)
{
    KeypointFields keypoints = {field, .stride = stride, .are_normalized = columns != NULL};
    for (size_t i = 0; columns && i < field.count; i++) {
        Column column = best_rows_column(&finder->rows, columns, field.offset + i);
        if (i % stride < 2)
            keypoints.are_normalized &= fabs(column.mean) <= MOST_FRACTION / 2;
        else if (!column_is_probability(column))
            keypoints.visibility_scale = SCORES_BY_SIGMOID;
    }
    return keypoints;
}

static bool take_keypoints(const Finder *finder, Field field, const Columns *columns)
{
    Head *head = finder->head;
    bool is_said = says_task(finder, "pose") && field.output == head->box.output;
    double best = is_said || !columns ? -1 : least_near_share;
    if (head->keypoints.stride > 0)
        return false;
    for (size_t stride = 3; stride >= 2; stride--) {
        if (field.count % stride != 0)
            continue;
        KeypointFields keypoints = as_keypoints(finder, field, stride, columns);
        double share = columns ? share_near_boxes(finder, columns, &keypoints) : 0;
        /* What looks like the logit of a visibility may be the next point's place. */
        if (keypoints.visibility_scale == SCORES_BY_SIGMOID && field.count % 2 == 0)
            share *= doubtful;
        if (share > best) {
            head->keypoints = keypoints;
            best = share;
        }
    }
    return head->keypoints.stride > 0;
}

static bool take_visibility(const Finder *finder, const Columns *columns)
{
    KeypointFields *keypoints = &finder->head->keypoints;
    bool fits = keypoints->stride == 2 && keypoints->visibility.count == 0 &&
                2 * columns->all.count == keypoints->points.count;
    if (fits) {
        keypoints->visibility = columns->all;
        for (size_t i = 0; i < columns->all.count; i++)
            if (!column_is_probability(best_rows_column(&finder->rows, columns, i)))
                keypoints->visibility_scale = SCORES_BY_SIGMOID;
    }
    return fits;
}

static void take_attribute(Head *head, Field field)
{
    if (head->attribute_count < MOST_ATTRIBUTES)
        head->attributes[head->attribute_count++] = field;
}

static bool take_known(const Finder *finder, Field field, const Columns *columns)
{
    return take_angle(finder, field, columns) ||
           (finder->head->masks.kind == MASKS_NONE && take_prototypes(finder, field)) ||
           take_keypoints(finder, field, columns);
}

/* Each stretch of fields that the head does not cover yet. */
static void find_in_row(const Finder *finder, Field member)
{
    Head *head = finder->head;
    Columns seen;
    const Columns *columns = columns_of_field(&seen, finder->evidence, member) ? &seen : NULL;
    for (size_t begin = 0, end = 0; begin < member.form.fields; begin = ++end) {
        while (end < member.form.fields && !head_covers(head, member.output, end))
            end++;
        Field field = {member.output, member.form, begin, end - begin};
        if (field.count > 0 && !take_known(finder, field, columns))
            take_attribute(head, field);
    }
}

static bool take_maps(const Finder *finder, size_t output, const Columns *boxes)
{
    bool are_logits = false;
    for (size_t run = 0; run < boxes->run_count; run++) {
        const Tensor *maps = finder->evidence->runs.items[run].outputs.items[output].tensor;
        size_t rows = rows_count(&boxes->runs[run]);
        if (rows == 0)
            continue;
        if (!tensor_is_readable(maps) || maps->rank < 3)
            return false;
        int64_t height = maps->dims[maps->rank - 2], width = maps->dims[maps->rank - 1];
        if (MIN(height, width) < LEAST_MASK_SIDE || maps->count != rows * (size_t)(height * width))
            return false;
        for (size_t i = 0; !are_logits && i < (size_t)(height * width); i++)
            are_logits = tensor_real(maps, i) < 0;
    }
    finder->head->masks = (MaskFields){
        MASKS_FOR_EACH_ROW, output, .scale = are_logits ? SCORES_BY_SIGMOID : SCORES_AS_THEY_ARE};
    return true;
}

static bool take_count(const Finder *finder, size_t output, const Columns *boxes)
{
    const Evidence *evidence = finder->evidence;
    Head *head = finder->head;
    Columns counts;
    if (head->has_anchors || head->row_count.count > 0 ||
        evidence->outlets.items[output].rank > 2 || !columns_along(&counts, evidence, output, 0) ||
        !counts.items->is_whole || counts.items->least < 0)
        return false;
    for (size_t run = 0; run < counts.run_count; run++) {
        size_t images = rows_count(&counts.runs[run]);
        double sum = 0, rows = (double)rows_count(&boxes->runs[run]);
        for (size_t i = 0; i < images; i++)
            sum += counts.runs[run].values[i];
        if (images != run_batch(&evidence->runs.items[run]) || sum > rows)
            return false;
    }
    for (size_t i = 0; i < finder->rows.count; i++) {
        const BestRow *best = &finder->rows.items[i];
        if (best->detection.score >= score_threshold(&head->scores) &&
            rows_count(&counts.runs[best->run]) == 1 &&
            (float)best->detection.row >= counts.runs[best->run].values[0])
            return false;
    }
    head->row_count = counts.all;
    return true;
}

static bool take_kept_rows(const Finder *finder, size_t output)
{
    Head *head = finder->head;
    if (!head->has_anchors || head->kept_rows.field.count > 0)
        return false;
    head->kept_rows =
        kept_rows_find(finder->evidence, &finder->evidence->outlets.items[output], &finder->rows);
    return head->kept_rows.field.count > 0;
}

static void find_in_other_outputs(const Finder *finder)
{
    const Evidence *evidence = finder->evidence;
    Head *head = finder->head;
    Columns boxes, beside;
    if (!columns_of_field(&boxes, evidence, head->box))
        return;
    for (size_t i = 0; i < evidence->outlets.count; i++) {
        if (head_reads(head, i) || take_kept_rows(finder, i) || take_count(finder, i, &boxes) ||
            (head->masks.kind == MASKS_NONE && take_maps(finder, i, &boxes)))
            continue;
        if (columns_beside(&beside, evidence, i, &boxes))
            take_known(finder, beside.all, &beside);
    }
    for (size_t i = 0; i < evidence->outlets.count; i++)
        if (!head_reads(head, i) && columns_beside(&beside, evidence, i, &boxes) &&
            !take_visibility(finder, &beside))
            take_attribute(head, beside.all);
}

void extras_find(Head *head, const Evidence *evidence)
{
    Finder finder = {head, evidence, best_rows_find(evidence, head)};
    find_in_row(&finder, head->box);
    if (head->scores.classes.output != head->box.output)
        find_in_row(&finder, head->scores.classes);
    find_in_other_outputs(&finder);
    head->task = head_is_oriented(head)           ? TASK_ORIENTED
                 : head->masks.kind != MASKS_NONE ? TASK_SEGMENT
                 : head->keypoints.stride > 0     ? TASK_POSE
                                                  : TASK_DETECT;
}

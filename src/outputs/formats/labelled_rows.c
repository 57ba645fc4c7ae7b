/*
 * Rows with one score and the number of a class, in any order and in one output or several, as
 * RT-DETR, D-FINE, PaddleDetection, MMDeploy, torchvision and YOLO-NAS give them. The values tell
 * which is which.
 */
#include "outputs/formats/clues.h"
#include "outputs/formats/decode.h"
#include "outputs/formats/formats.h"

/* No more single fields than these come before a box, or between it and its extras. */
enum { MOST_NEIGHBOURS = 3, MOST_SINGLES = 24 };

/* Rows are mostly sorted by score, which outweighs these. */
static const double first_place_bonus = 0.1, logit_malus = 0.4;

typedef struct {
    Field field;
    Column column;
} Single;

typedef struct {
    size_t count;
    Single items[MOST_SINGLES];
} Singles;

static void singles_add(Singles *singles, const Columns *columns, size_t field)
{
    if (singles->count < MOST_SINGLES)
        singles->items[singles->count++] =
            (Single){field_part(columns->all, field, 1), columns->items[field]};
}

/* The first that holds whole numbers, and the first that does not. */
static Singles singles_first(const Singles *all)
{
    Singles first = {0};
    for (size_t i = 0; i < all->count && first.count < 2; i++)
        if (i == 0 || all->items[i].column.is_whole != all->items[0].column.is_whole)
            first.items[first.count++] = all->items[i];
    return first;
}

/* The outputs that have one field, or a class and a score, for each row. */
static Singles singles_beside(const Evidence *evidence, const Columns *boxes)
{
    Singles singles = {0};
    Columns beside;
    for (size_t i = 0; i < evidence->outlets.count; i++) {
        if (i == boxes->all.output || !columns_beside(&beside, evidence, i, boxes) ||
            beside.all.count > 2)
            continue;
        bool has_class = beside.items[0].is_whole || beside.items[beside.all.count - 1].is_whole;
        for (size_t k = 0; k < beside.all.count && (beside.all.count == 1 || has_class); k++)
            singles_add(&singles, &beside, k);
    }
    return has_twin_head(evidence, boxes) ? singles_first(&singles) : singles;
}

static bool holds_numbers(Column column)
{
    return column.is_whole && column.least >= -1;
}

static double score_merit(Column column)
{
    if (column.is_whole)
        return -1;
    return column_is_probability(column) || column.least == -1 ? column.falling
           : column.least < 0                                  ? column.falling - logit_malus
                                                               : -1;
}

/* Fills in the score, the class and the image's number, and returns how well they fit. */
static double assign(Head *head, const Singles *singles, const Evidence *evidence)
{
    const Single *score = NULL, *label = NULL, *owner = NULL;
    double batch = (double)run_batch(evidence->runs.items);
    for (size_t at = 0; at < singles->count; at++) {
        const Single *one = &singles->items[at];
        if (score_merit(one->column) > (score ? score_merit(score->column) : 0))
            score = one;
        if (!holds_numbers(one->column))
            continue;
        if (!owner && one->field.output == head->box.output && one->field.offset == 0 &&
            one->column.greatest < batch)
            owner = one;
        else if (!label || one->column.greatest < label->column.greatest)
            label = one;
    }
    if (!label) {
        label = owner;
        owner = NULL;
    }
    if (!score || !label)
        return 0;
    bool is_logit = score->column.least != -1 && !column_is_probability(score->column);
    head->scores =
        (ScoreFields){score->field, .scale = is_logit ? SCORES_BY_SIGMOID : SCORES_AS_THEY_ARE};
    head->class_index = label->field;
    head->image_index = owner ? owner->field : (Field){0};
    return score_merit(score->column) + (head->box.offset == 0 ? first_place_bonus : 0);
}

/* The score of a class that is never seen may be exactly 0, which looks like a number. */
static bool has_only_scores(const Evidence *evidence, const Outlet *outlet, const Columns *columns)
{
    size_t width = box_at(columns, 0).count;
    Field rest = field_part(columns->all, width, columns->all.count - width);
    return rest.count > 2 && column_is_probability(columns_pool(columns, rest)) &&
           selection_behind(evidence, outlet) != SELECTION_NMS;
}

static bool recognize_along(Head *head, const Evidence *evidence, const Outlet *outlet, int axis)
{
    Head trial;
    Columns columns;
    if (!rows_begin_head(&trial, &columns, evidence, outlet, axis) ||
        has_only_scores(evidence, outlet, &columns))
        return false;
    Singles beside = singles_beside(evidence, &columns);
    size_t fields = columns.all.count;
    double best = 0;
    trial.classes = evidence->classes;
    for (size_t offset = 0; offset <= MIN(MOST_NEIGHBOURS, fields - BOX_FIELDS); offset++) {
        Singles singles = beside;
        trial.box = box_at(&columns, offset);
        size_t end = offset + trial.box.count;
        for (size_t i = 0; i < MIN(fields, end + MOST_NEIGHBOURS); i++)
            if (i < offset || i >= end)
                singles_add(&singles, &columns, i);
        double merit = may_be_box(&columns, offset) ? assign(&trial, &singles, evidence) : 0;
        if (merit > best) {
            *head = trial;
            best = merit;
        }
    }
    /* Caffe's rows of all images lie behind two axes of one. */
    head->is_flat |= head->image_index.count > 0 && outlet->rank == IMAGE_RANK;
    return best > 0;
}

static bool recognize(Head *head, const Evidence *evidence, const Outlet *outlet)
{
    bool has_rows_last = outlet->rank == ROWS_RANK && outlet->dims[1] >= BOX_FIELDS &&
                         outlet->dims[1] < LEAST_ANCHORS && outlet->dims[2] >= LEAST_ANCHORS * 4;
    return recognize_along(head, evidence, outlet, has_rows_last ? -2 : -1);
}

const BoxFormat format_labelled_rows = {"labelled-rows", recognize, .decode = decode_labelled};

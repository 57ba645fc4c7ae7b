#include "outputs/formats/spelling.h"

#include "outputs/columns.h"
#include "outputs/formats/formats.h"

static const double nearly_all = 0.9, most = 0.75, some = 0.1;
/* Of the input's side: how far a box may stick out. */
static const double overhang = 0.03;

/* Counts of rows. */
typedef struct {
    double all;
    double ordered;                      /* the second point lies beyond the first */
    double sized;                        /* or is positive, as a size is */
    double fractions;                    /* all four are small */
    double inside;                       /* the first point lies in the picture */
    double misfits[BOX_CORNER_SIZE + 1]; /* read that way, the box sticks out */
} RowCounts;

static bool sticks_out(double begin, double length, double side)
{
    return begin < -overhang * side || begin + length > (1 + overhang) * side;
}

static void count_row(RowCounts *counts, const OutputRows *rows, size_t row, Field box,
                      ImageSize size)
{
    double x = rows_at(rows, row, box.offset), y = rows_at(rows, row, box.offset + 1);
    double u = rows_at(rows, row, box.offset + 2), v = rows_at(rows, row, box.offset + 3);
    bool is_padding = x == y && y == u && u == v && x <= 0;
    if (is_padding || !isfinite(x + y + u + v))
        return;
    bool is_fraction = fmax(fmax(fabs(x), fabs(y)), fmax(fabs(u), fabs(v))) <= MOST_FRACTION;
    double width = is_fraction ? 1 : (double)size.width;
    double height = is_fraction ? 1 : (double)size.height;
    counts->all++;
    counts->ordered += u > x && v > y;
    counts->sized += u > 0 && v > 0;
    counts->fractions += is_fraction;
    counts->inside += !sticks_out(x, 0, width) && !sticks_out(y, 0, height);
    counts->misfits[BOX_CENTRE_SIZE] +=
        sticks_out(x - u / 2, u, width) || sticks_out(y - v / 2, v, height);
    counts->misfits[BOX_CORNER_SIZE] += sticks_out(x, u, width) || sticks_out(y, v, height);
}

static RowCounts count_all_rows(const Evidence *evidence, Field box)
{
    RowCounts counts = {0};
    Columns columns;
    if (!columns_of_field(&columns, evidence, box))
        return counts;
    for (size_t run = 0; run < columns.run_count; run++)
        for (size_t row = 0; row < rows_count(&columns.runs[run]); row++)
            count_row(&counts, &columns.runs[run], row, box,
                      run_input_size(&evidence->runs.items[run]));
    return counts;
}

static RowCounts count_best_rows(const BestRowList *rows, Field box, float least_score)
{
    RowCounts counts = {0};
    for (size_t i = 0; i < rows->count; i++) {
        const BestRow *row = &rows->items[i];
        if (row->detection.score >= least_score)
            count_row(&counts, &row->reading->outputs[box.output], row->detection.row, box,
                      row->reading->size);
    }
    return counts;
}

bool spelling_find(Head *head, const Evidence *evidence)
{
    BestRowList rows = best_rows_find(evidence, head);
    RowCounts best = count_best_rows(&rows, head->box, 0);
    RowCounts objects = count_best_rows(&rows, head->box, score_threshold(&head->scores));
    RowCounts every = count_all_rows(evidence, head->box);
    best = best.all > 0 ? best : every;
    if (best.all == 0)
        return head->format->knows_boxes;

    /* Anchors that find nothing may hold specks, which must not outvote a few objects in pixels. */
    head->is_normalized =
        best.fractions >= nearly_all * best.all && objects.fractions >= most * objects.all;

    const Value *value = evidence->outlets.items[head->box.output].value;
    /* The distances and offsets of a raw head may all be positive as well. */
    bool is_raw = head->has_anchors && trace_is_undecoded(value);
    if (head->box.count == POLYGON_FIELDS) {
        head->spelling = BOX_FOUR_CORNERS;
        return !is_raw;
    }

    /* A centre and a size are ordered too where the object is large, but not in all rows. */
    double least_ordered = head->is_normalized && !head->has_anchors ? nearly_all : most;
    if (best.ordered >= nearly_all * best.all && every.ordered >= least_ordered * every.all &&
        !(head->is_normalized && trace_is_squashed(value))) {
        head->spelling = BOX_TWO_CORNERS;
        return true;
    }
    if (best.sized < nearly_all * best.all ||
        (!head->format->knows_boxes && (is_raw || best.inside < nearly_all * best.all)))
        return false;
    bool is_from_corner = !head->format->knows_boxes &&
                          best.misfits[BOX_CENTRE_SIZE] > some * best.all &&
                          best.misfits[BOX_CORNER_SIZE] < some * best.misfits[BOX_CENTRE_SIZE];
    head->spelling = is_from_corner ? BOX_CORNER_SIZE : BOX_CENTRE_SIZE;
    return true;
}

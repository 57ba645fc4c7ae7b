#include "outputs/formats/clues.h"

#include "outputs/formats/spelling.h"

enum { MOST_QUERIES = 900, LEAST_TWIN_OUTPUTS = 4 };

static const double least_mean_place = 0.1;
/* Of a polygon's side: how far apart the middles of its diagonals may lie. */
static const double most_skew = 0.2;

Selection selection_behind(const Evidence *evidence, const Outlet *outlet)
{
    if (trace_nearest(evidence->tracer, outlet->value, "NonMaxSuppression"))
        return SELECTION_NMS;
    return trace_nearest(evidence->tracer, outlet->value, "TopK") ? SELECTION_TOP_K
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
    bool has_points = axis == -1 && (outlet->rank == ROWS_RANK || outlet->rank == IMAGE_RANK) &&
                      outlet_size(outlet, -2) == BOX_CORNERS && outlet_size(outlet, -1) == 2;
    Field points = {outlet->index, {-2, true, POLYGON_FIELDS}, 0, POLYGON_FIELDS};
    size_t rank = outlet->rank - has_points;
    if ((rank != 2 && rank != ROWS_RANK && !has_unit_axis) ||
        !(has_points ? columns_of_field(columns, evidence, points)
                     : columns_along(columns, evidence, outlet->index, axis)) ||
        columns->all.count < BOX_FIELDS)
        return false;
    Selection selection = selection_behind(evidence, outlet);
    size_t rows = 0;
    for (size_t run = 0; run < columns->run_count; run++)
        rows = MAX(rows, rows_count(&columns->runs[run]) / run_batch(&evidence->runs.items[run]));
    bool are_counted = trace_nearest(evidence->tracer, outlet->value, "NonZero");
    bool are_queries = are_counted || (rows <= MOST_QUERIES &&
                                       !trace_ends_in_conv(evidence->tracer, outlet->value));
    *head = (Head){.title = selection_title(selection),
                   .has_anchors = selection == SELECTION_NONE && !are_queries,
                   .is_flat = rank == 2};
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

/* The diagonals of a box halve each other. */
static void count_polygon(size_t *polygons, size_t *boxes, const OutputRows *rows, size_t row,
                          size_t offset)
{
    Point p[BOX_CORNERS];
    for (size_t i = 0; i < BOX_CORNERS; i++)
        p[i] = (Point){rows_at(rows, row, offset + 2 * i), rows_at(rows, row, offset + 2 * i + 1)};
    float area =
        fabsf((p[2].x - p[0].x) * (p[3].y - p[1].y) - (p[2].y - p[0].y) * (p[3].x - p[1].x)) / 2;
    Point apart = {(p[0].x + p[2].x - p[1].x - p[3].x) / 2,
                   (p[0].y + p[2].y - p[1].y - p[3].y) / 2};
    float skew = apart.x * apart.x + apart.y * apart.y;
    *polygons += area + skew > 0;
    *boxes += skew < most_skew * most_skew * area;
}

Field box_at(const Columns *columns, size_t offset)
{
    size_t polygons = 0, boxes = 0;
    for (size_t run = 0; offset + POLYGON_FIELDS <= columns->all.count && run < columns->run_count;
         run++)
        for (size_t row = 0; row < rows_count(&columns->runs[run]); row++)
            count_polygon(&polygons, &boxes, &columns->runs[run], row, offset);
    return field_part(columns->all, offset, 2 * boxes > polygons ? POLYGON_FIELDS : BOX_FIELDS);
}

bool spreads_over_picture(const Columns *columns, Field box)
{
    const Column *fields = columns->items + box.offset;
    return MIN(fields[0].mean, fields[1].mean) > least_mean_place;
}

bool are_bare_boxes(const Columns *columns)
{
    Column pool = columns_pool(columns, columns->all);
    return columns->all.count == BOX_FIELDS && spreads_over_picture(columns, columns->all) &&
           pool.least > -pool.greatest / 2;
}

bool has_twin_head(const Evidence *evidence, const Columns *boxes)
{
    size_t outputs = 0, twins = 0;
    Columns beside;
    if (boxes->all.count != BOX_FIELDS || evidence->outlets.count < LEAST_TWIN_OUTPUTS)
        return false;
    for (size_t i = 0; i < evidence->outlets.count; i++) {
        if (!columns_beside(&beside, evidence, i, boxes))
            continue;
        outputs++;
        twins += i != boxes->all.output && are_bare_boxes(&beside);
    }
    return twins > 0 && outputs >= LEAST_TWIN_OUTPUTS;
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

/* What several formats ask of the dataflow and the shapes. */
#ifndef OUTPUTS_FORMATS_CLUES_H
#define OUTPUTS_FORMATS_CLUES_H

#include "outputs/columns.h"
#include "outputs/head.h"

enum { ROWS_RANK = 3, LEAST_ANCHORS = 16 };

/* What has picked the rows of an output. */
typedef enum { SELECTION_NONE, SELECTION_TOP_K, SELECTION_NMS } Selection;

Selection selection_behind(const Evidence *evidence, const Outlet *outlet);
/* What a detector that selects this way is called. */
const char *selection_title(Selection selection);

/*
 * Whether the output's values, with their fields on `axis`, can be a detector's rows. If so, the
 * head gets their title, and whether they are flat and anchors.
 */
bool rows_begin_head(Head *head, Columns *columns, const Evidence *evidence, const Outlet *outlet,
                     int axis);
/* Whether the four fields from `offset` on have one unit, pixels or fractions. */
bool may_be_box(const Columns *columns, size_t offset);
/* Those four, or eight if they are mostly the corners of a turned box. */
Field box_at(const Columns *columns, size_t offset);
/* Boxes that hug the picture's corner are more likely faint scores. */
bool spreads_over_picture(const Columns *columns, Field box);

/* Whether the columns may be boxes, with nothing beside them. */
bool are_bare_boxes(const Columns *columns);
/* Whether another head has such boxes in as many rows. Each then takes the first outputs that fit.
 */
bool has_twin_head(const Evidence *evidence, const Columns *boxes);

Interval outlet_interval(const Evidence *evidence, const Outlet *outlet);

/* NULL unless one segment has just these fields. */
const Segment *segment_between(const Segments *segments, size_t begin, size_t end);
bool has_score_at(const Segments *segments, size_t offset);

#endif

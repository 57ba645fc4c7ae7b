/* What several formats ask of the dataflow. */
#ifndef OUTPUTS_FORMATS_CLUES_H
#define OUTPUTS_FORMATS_CLUES_H

#include "outputs/evidence.h"
#include "outputs/head.h"

enum { ROWS_RANK = 3 };

/* What has picked the rows of an output. */
typedef enum { SELECTION_NONE, SELECTION_TOP_K, SELECTION_NMS } Selection;

Selection selection_behind(const Evidence *evidence, const Outlet *outlet);
/* What a detector that selects this way is called. */
const char *selection_title(Selection selection);

/* By how many fields follow the scores or the class in a row. */
Task task_of(const Evidence *evidence, size_t extras);

Interval outlet_interval(const Evidence *evidence, const Outlet *outlet);
bool is_probability(Interval interval);

/* NULL unless one segment has just these fields. */
const Segment *segment_between(const Segments *segments, size_t begin, size_t end);
bool has_score_at(const Segments *segments, size_t offset);

#endif

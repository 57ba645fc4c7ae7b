/* What the files of the range analysis share. No function here returns NULL unless it says so. */
#ifndef ANALYSIS_VALUES_RANGES_FLOW_H
#define ANALYSIS_VALUES_RANGES_FLOW_H

#include "analysis/values/ranges/interval.h"

struct Ranges {
    Arena *arena;
    const Facts *facts;
    size_t count;
    const Range **by_value; /* NULL where nothing better than the typical guess is known */
};

extern const Range typical_range;

/* parts.c */

/* A range under construction. A zeroed Draft has no parts. */
typedef struct {
    RangePart parts[MOST_RANGE_PARTS];
    size_t count;
    int axis;
} Draft;

/* When the draft is full, two of the parts are merged and it loses its axis. */
void draft_add(Draft *draft, RangePart part);
Draft draft_of(const Range *range);
const Range *draft_finish(Ranges *ranges, const Draft *draft);

const Range *range_uniform(Ranges *ranges, Interval interval, bool is_constant);
/* All of it as one part. */
RangePart range_as_part(const Range *range);
const Range *range_collapsed(Ranges *ranges, const Range *range);
/* The same parts along another axis. Without one, only a mixed range keeps its parts. */
const Range *range_relocated(Ranges *ranges, const Range *range, int axis);
/* Applies the operation to the parts that broadcasting brings together. */
const Range *range_combined(Ranges *ranges, const Range *a, const Range *b,
                            IntervalOperation *operation);

/* sources.c */

/* Of a value that is already computed, or is a constant or an input. Accepts NULL. */
const Range *flow_value(Ranges *ranges, const Value *value);
/* Of the reals that stand for that input of the float operator. */
const Range *flow_operand(Ranges *ranges, const Node *node, size_t index);
const Range *range_of_tensor(Ranges *ranges, const Tensor *tensor);
/* From what inference knows of the elements, or NULL. */
const Range *range_of_elements(Ranges *ranges, const Fact *fact);
/* Its value for an image of typical size. */
Interval interval_of_size(const Expr *size);

/* These give an output's range, or NULL for an operator that is not of their kind. */

const Range *flow_arithmetic(Ranges *ranges, const Node *node, size_t output);
const Range *flow_movement(Ranges *ranges, const Node *node, size_t output);
const Range *flow_join(Ranges *ranges, const Node *node, size_t output);

#endif

/* Following an output back through the graph, to learn what it is made of. */
#ifndef OUTPUTS_TRACE_H
#define OUTPUTS_TRACE_H

#include "analysis/values/ranges.h"

enum { BOX_FIELDS = 4, MOST_SEGMENTS = 16 };

typedef struct {
    const Model *model;
    Facts *facts;
    const Ranges *ranges;
    Arena arena;
} Tracer;

/* Close it whatever the outcome. */
Status tracer_open(Tracer *tracer, const Model *model, Error *error);
void tracer_close(Tracer *tracer);

/* Up to rounding. */
#define MOST_PROBABILITY 1.01

static inline bool interval_is_probability(Interval interval)
{
    return interval.certainty == CERTAINTY_PROVEN && interval.low >= 0 &&
           interval.high <= MOST_PROBABILITY;
}

typedef struct {
    size_t end;
    Interval interval;
} Segment;

/* The slices, along one axis, of a tensor that was joined from several. */
typedef struct {
    int axis; /* counted from the end, so negative; 0 when there are none */
    size_t count;
    Segment items[MOST_SEGMENTS];
} Segments;

Segments trace_segments(const Tracer *tracer, const Value *value);
/* The operands of a Concat, if their sizes are known. */
Segments concat_segments(const Tracer *tracer, const Node *concat);

/* The node that computes it, behind Q/DQ pairs, casts and a shield. Accepts and may return NULL. */
const Node *trace_maker(const Value *value);

/* The Concat that joins the fields of rows which are only moved, padded or picked afterwards. */
const Node *trace_row_concat(Tracer *tracer, const Value *value, size_t fields);

/* The operands that were joined to so many fields, on any axis, and only moved since. */
Segments trace_seams(const Tracer *tracer, const Value *value, size_t fields);

/* Whether the last learned layer before the value is a convolution. */
bool trace_ends_in_conv(Tracer *tracer, const Value *value);
/* Whether its first fields come straight from a Sigmoid. */
bool trace_is_squashed(const Value *value);
/* Whether they come from a convolution, and no grid of places was added to them. */
bool trace_is_undecoded(const Value *value);

/* The nearest node of that operator, such as "TopK", that feeds the value; or NULL. */
const Node *trace_nearest(Tracer *tracer, const Value *value, const char *op_type);

/* Whether the first four fields are two corners, made as centre - distance and centre + distance.
 */
bool trace_corner_boxes(const Value *value);

#endif

/*
 * The values that each tensor can hold, from the graph alone. A tensor that was joined from
 * several keeps an interval for each slice. Quantizing and dequantizing change nothing here: the
 * range of a quantized tensor is that of the real numbers it stands for.
 */
#ifndef ANALYSIS_VALUES_RANGES_H
#define ANALYSIS_VALUES_RANGES_H

#include "infer/facts.h"

enum { MOST_RANGE_PARTS = 8 };

/* From weakest to strongest. Rewrites may use only what is proven. */
typedef enum {
    CERTAINTY_GUESSED,   /* rests on the typical size of a learned activation or an input */
    CERTAINTY_ESTIMATED, /* rests on constants and on a typical image size */
    CERTAINTY_PROVEN,    /* up to float rounding, for the elements that are not NaN */
} Certainty;

typedef struct {
    double low, high;
    Certainty certainty;
} Interval;

typedef struct {
    Interval interval;
    const Value *source; /* the tensor that held this part alone; may be NULL */
    int64_t end;         /* along the axis; a part begins where the one before it ends */
    bool is_constant;    /* it does not depend on the contents of the model's inputs */
} RangePart;

typedef struct {
    Interval whole;
    const RangePart *parts; /* at least one */
    size_t part_count;
    int axis;             /* counted from the end, so negative; 0 when the parts are not located */
    bool is_distribution; /* a Softmax's output, perhaps rearranged */
} Range;

typedef struct Ranges Ranges;

/* In the arena, and stale once the model is edited. NULL if the arena fails. */
const Ranges *ranges_find(Arena *arena, const Model *model, const Facts *facts);

/* Never NULL; accepts NULL for either. A guess for what is not known, learned weights included. */
const Range *range_of(const Ranges *ranges, const Value *value);

/* The width of the interval once it includes 0, as a quantizer's range must. */
double interval_span(Interval interval);

/* "0 to 1", "about -480 to 3000" */
void text_append_interval(Text *text, Interval interval);

#endif

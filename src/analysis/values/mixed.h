/* Tensors whose parts differ so much in size that one 8-bit scale erases one of them. */
#ifndef ANALYSIS_VALUES_MIXED_H
#define ANALYSIS_VALUES_MIXED_H

#include "analysis/values/ranges.h"

typedef struct {
    const RangePart *wide;   /* such as boxes in pixels */
    const RangePart *narrow; /* such as scores; always proven, and never constant */
} Mixture;

/* `mixture` may be NULL. */
bool range_is_mixed(Mixture *mixture, const Range *range);

/* The narrowest part that is proven and not constant, or NULL: what a coarse step erases first. */
const RangePart *range_narrowest(const Range *range);

/* Whether the node's first output is mixed by the node itself, rather than by an earlier one. */
bool node_mixes_ranges(Mixture *mixture, const Ranges *ranges, const Node *node);

#endif

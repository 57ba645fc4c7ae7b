#include "analysis/values/mixed.h"

#include <math.h>

#include "analysis/flow/quantized.h"
#include "ir/query.h"

/* At this ratio the narrow part keeps 8 of 256 levels. A guess must be further off to count. */
static const double erasing_ratio = 32, erasing_ratio_for_guess = 64;
/* Below this, the tensor holds small gains or offsets rather than two kinds of quantity. */
static const double least_wide_span = 16;

const RangePart *range_narrowest(const Range *range)
{
    const RangePart *narrowest = NULL;
    for (size_t i = 0; i < range->part_count; i++) {
        const RangePart *part = &range->parts[i];
        if (part->is_constant || part->interval.certainty != CERTAINTY_PROVEN ||
            part->interval.low == part->interval.high)
            continue;
        if (!narrowest || interval_span(part->interval) < interval_span(narrowest->interval))
            narrowest = part;
    }
    return narrowest;
}

/* An infinite part is a mask, which is another fault. */
static bool erases(const RangePart *wide, const RangePart *narrow)
{
    bool is_guess = wide->interval.certainty == CERTAINTY_GUESSED;
    double ratio = is_guess ? erasing_ratio_for_guess : erasing_ratio;
    double span = interval_span(wide->interval);
    return isfinite(span) && span >= fmax(ratio * interval_span(narrow->interval), least_wide_span);
}

static bool find_eraser(Mixture *mixture, const Range *range, const RangePart *narrow)
{
    const RangePart *widest = NULL;
    for (size_t i = 0; narrow && i < range->part_count; i++) {
        const RangePart *part = &range->parts[i];
        if (erases(part, narrow) &&
            (!widest || interval_span(part->interval) > interval_span(widest->interval)))
            widest = part;
    }
    if (widest && mixture)
        *mixture = (Mixture){widest, narrow};
    return widest != NULL;
}

bool range_is_mixed(Mixture *mixture, const Range *range)
{
    return range->part_count > 1 && find_eraser(mixture, range, range_narrowest(range));
}

bool node_mixes_ranges(Mixture *mixture, const Ranges *ranges, const Node *node)
{
    const Range *output = range_of(ranges, node_output(node, 0));
    if (node->subgraphs.count > 0 || !range_is_mixed(mixture, output))
        return false;
    bool inherits = false, is_concat = same_string(node_float_op(node), "Concat");
    for (size_t i = 0; i < node->input_count; i++) {
        const Range *input = range_of(ranges, node->inputs[i]);
        if (range_is_mixed(NULL, input))
            inherits = true;
        else if (is_concat && find_eraser(mixture, output, range_narrowest(input)))
            return true;
    }
    return !inherits;
}

/* Where ranges begin: constants, inputs and sizes. */
#include <math.h>

#include "analysis/flow/quantized.h"
#include "analysis/values/ranges/flow.h"
#include "analysis/weights/weights.h"

enum {
    TYPICAL_IMAGE_SIZE = 640,
    LARGEST_SCANNED = 1 << 21, /* elements; anything larger was learned, and is guessed */
    BLOCK = 1024,
    LONGEST_DIVIDED = 4096, /* elements of a vector that may be divided into parts */
};

Interval interval_of_size(const Expr *size)
{
    int64_t number;
    if (expr_number(&number, size))
        return (Interval){(double)number, (double)number, CERTAINTY_PROVEN};
    double estimate = expr_estimate(size, TYPICAL_IMAGE_SIZE);
    if (!expr_is_determined(size) || !isfinite(estimate))
        return (Interval)TYPICAL_INTERVAL;
    return (Interval){estimate, estimate, CERTAINTY_ESTIMATED};
}

static Interval scan_interval(const Tensor *tensor)
{
    float block[BLOCK], low = INFINITY, high = -INFINITY;
    for (size_t first = 0; first < tensor->count; first += BLOCK) {
        size_t count = MIN(tensor->count - first, BLOCK);
        tensor_read_floats(block, tensor, first, count);
        for (size_t i = 0; i < count; i++) {
            low = MIN(block[i], low);
            high = MAX(block[i], high);
        }
    }
    tensor_release(tensor, 0, tensor->count);
    return low <= high ? (Interval){low, high, CERTAINTY_PROVEN} : (Interval)TYPICAL_INTERVAL;
}

/* A vector such as [640, 640, 640, 640, 1, 1] scales each slice of a tensor differently. */
static bool divide_into_runs(Draft *draft, const Tensor *tensor)
{
    for (size_t axis = 0; axis < tensor->rank; axis++)
        if (tensor->dims[axis] == (int64_t)tensor->count)
            draft->axis = (int)axis - (int)tensor->rank;
    if (tensor->count > LONGEST_DIVIDED)
        return false;
    for (size_t i = 0; i < tensor->count && draft->axis != 0; i++) {
        double number = tensor_real(tensor, i);
        if (isnan(number))
            return false;
        draft_add(draft, (RangePart){.interval = {number, number, CERTAINTY_PROVEN},
                                     .end = (int64_t)i + 1,
                                     .is_constant = true});
    }
    return draft->axis != 0;
}

const Range *range_of_tensor(Ranges *ranges, const Tensor *tensor)
{
    if (!tensor_is_readable(tensor) || tensor->count > LARGEST_SCANNED)
        return &typical_range;
    Draft draft = {0};
    if (divide_into_runs(&draft, tensor))
        return draft_finish(ranges, &draft);
    return range_uniform(ranges, scan_interval(tensor), true);
}

static Interval element_interval(const Fact *fact, size_t index)
{
    if (fact->elements)
        return interval_of_size(fact->elements[index]);
    double denominator = (double)fact->ratios[index].denominator;
    return interval_quotient(interval_of_size(fact->ratios[index].numerator),
                             (Interval){denominator, denominator, CERTAINTY_PROVEN});
}

const Range *range_of_elements(Ranges *ranges, const Fact *fact)
{
    size_t count;
    if ((!fact->elements && !fact->ratios) || !fact_static_count(&count, fact) || count == 0)
        return NULL;
    Interval interval = element_interval(fact, 0);
    for (size_t i = 1; i < count; i++)
        interval = interval_hull(interval, element_interval(fact, i));
    return range_uniform(ranges, interval, interval.certainty != CERTAINTY_GUESSED);
}

static const Range *range_of_source(Ranges *ranges, const Value *value)
{
    const Fact *fact = fact_of(ranges->facts, value);
    if (fact->constant)
        return range_of_tensor(ranges, fact->constant);
    const Tensor *stored = value_stored_tensor(value);
    if (stored && value->is_input) {
        /* The caller may override it, but hardly ever does. */
        Draft draft = draft_of(range_of_tensor(ranges, stored));
        for (size_t i = 0; i < draft.count; i++)
            draft.parts[i].interval.certainty =
                MIN(draft.parts[i].interval.certainty, CERTAINTY_ESTIMATED);
        return draft_finish(ranges, &draft);
    }
    if (stored)
        return range_of_tensor(ranges, stored);
    if (value->is_input && fact->element == ELEMENT_UINT8)
        return range_uniform(ranges, (Interval){0, UINT8_MAX, CERTAINTY_PROVEN}, false);
    if (fact->element == ELEMENT_BOOL)
        return range_uniform(ranges, (Interval){0, 1, CERTAINTY_PROVEN}, false);
    return &typical_range;
}

const Range *flow_value(Ranges *ranges, const Value *value)
{
    if (!value)
        return &typical_range;
    if (!ranges->by_value[value->id])
        ranges->by_value[value->id] = range_of_source(ranges, value);
    return ranges->by_value[value->id];
}

const Range *flow_operand(Ranges *ranges, const Node *node, size_t index)
{
    const Value *value = node_operand(node, index);
    const Range *range = flow_value(ranges, value);
    Encoding encoding = operand_encoding(node, index);
    /* The range of integers that a node computed is already that of the reals. */
    if (!encoding.scale || !value || !(value->is_input || value_stored_tensor(value)))
        return range;
    if (encoding.zero_point) {
        const Range *zero = range_collapsed(ranges, flow_value(ranges, encoding.zero_point));
        range = range_combined(ranges, range, zero, interval_difference);
    }
    const Range *scale = range_collapsed(ranges, flow_value(ranges, encoding.scale));
    return range_combined(ranges, range, scale, interval_product);
}

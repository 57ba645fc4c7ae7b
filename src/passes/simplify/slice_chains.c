/* Two Slices with constant bounds are one, if on each axis one is idle or both run forward. */
#include "passes/rewrite.h"
#include "passes/simplify/simplifications.h"

enum { STARTS = 1, ENDS, AXES, STEPS };

/* A step of 0 marks an axis that is not sliced. */
typedef struct {
    int64_t start, end, step;
} Span;

static bool read_spans(Span *spans, const Facts *facts, const Node *node, size_t rank)
{
    IntOperand starts = int_operand(facts, node, STARTS, NULL);
    IntOperand ends = int_operand(facts, node, ENDS, NULL);
    IntOperand axes = int_operand(facts, node, AXES, NULL);
    IntOperand steps = int_operand(facts, node, STEPS, NULL);
    size_t count = starts.count;
    if (!starts.is_known || !ends.is_known || !axes.is_known || !steps.is_known || count == 0 ||
        ends.count != count || (axes.count && axes.count != count) ||
        (steps.count && steps.count != count))
        return false;
    for (size_t i = 0; i < count; i++) {
        int64_t axis = axes.count ? axes.items[i] : (int64_t)i;
        Span span = {starts.items[i], ends.items[i], steps.count ? steps.items[i] : 1};
        if (!axis_normalize(&axis, rank) || spans[axis].step != 0 || span.step == 0)
            return false;
        spans[axis] = span;
    }
    return true;
}

static bool runs_forward(Span span)
{
    return span.start >= 0 && span.end >= 0 && span.step > 0;
}

/* Where an index into the span's result lies in its input. */
static int64_t locate(Span span, int64_t index)
{
    int64_t place;
    bool is_beyond = __builtin_mul_overflow(index, span.step, &place) ||
                     __builtin_add_overflow(place, span.start, &place);
    return is_beyond ? INT64_MAX : place;
}

static bool compose(Span *second, Span first)
{
    if (first.step == 0 || second->step == 0) {
        *second = first.step ? first : *second;
        return true;
    }
    if (!runs_forward(first) || !runs_forward(*second) ||
        __builtin_mul_overflow(first.step, second->step, &second->step))
        return false;
    second->start = locate(first, second->start);
    second->end = MIN(first.end, locate(first, second->end));
    return true;
}

static void write_spans(Node *node, const Span *spans, size_t rank)
{
    int64_t starts[MAX_RANK], ends[MAX_RANK], axes[MAX_RANK], steps[MAX_RANK];
    size_t count = 0;
    for (size_t axis = 0; axis < rank; axis++) {
        if (spans[axis].step == 0)
            continue;
        starts[count] = spans[axis].start;
        ends[count] = spans[axis].end;
        steps[count] = spans[axis].step;
        axes[count++] = (int64_t)axis;
    }
    node_set_constant_ints(node, STARTS, "starts", starts, count);
    node_set_constant_ints(node, ENDS, "ends", ends, count);
    node_set_constant_ints(node, AXES, "axes", axes, count);
    node_set_constant_ints(node, STEPS, "steps", steps, count);
}

static bool rewrite(PassContext *context, const Facts *facts, Node *node)
{
    Node *first = node_feeder(node, 0);
    if (!node_is(node, "Slice") || !node_is(first, "Slice"))
        return false;
    const Fact *data = fact_of(facts, first->inputs[0]);
    Span earlier[MAX_RANK] = {0}, spans[MAX_RANK] = {0};
    if (!data->has_rank || !read_spans(earlier, facts, first, data->rank) ||
        !read_spans(spans, facts, node, data->rank))
        return false;
    for (size_t axis = 0; axis < data->rank; axis++)
        if (!compose(&spans[axis], earlier[axis]))
            return false;
    pass_report(context, "merged %s into %s", pass_node_name(context, first),
                pass_node_name(context, node));
    write_spans(node, spans, data->rank);
    node_repoint(node, 0, first->inputs[0]);
    return true;
}

const Pass slice_chains_pass = {
    .name = "slice-chains",
    .summary = "merge successive Slices",
    .rewrite = rewrite,
};

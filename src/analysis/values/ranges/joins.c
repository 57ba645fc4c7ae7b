/* The ranges of operators that put the elements of several tensors into one. */
#include "analysis/flow/quantized.h"
#include "analysis/flow/shield_mark.h"
#include "analysis/values/mixed.h"
#include "analysis/values/ranges/flow.h"
#include "infer/operands.h"

/* Parts that cannot be located matter only if they are mixed. */
static void add_operand(Draft *draft, const Range *range, const Value *value, int64_t begin,
                        int64_t end)
{
    bool is_in_line = range->axis != 0 && range->axis == draft->axis;
    if (!is_in_line && !range_is_mixed(NULL, range)) {
        RangePart part = range_as_part(range);
        part.source = value;
        part.end = end;
        draft_add(draft, part);
        return;
    }
    if (!is_in_line)
        draft->axis = 0;
    for (size_t i = 0; i < range->part_count; i++) {
        RangePart part = range->parts[i];
        part.source = part.source ? part.source : value;
        part.end = begin + MIN(part.end, end - begin);
        draft_add(draft, part);
    }
}

/* Stacking tensors that are all divided alike along another axis keeps that division. */
static const Range *stack_alike(Ranges *ranges, const Node *node, int joined_axis)
{
    const Range *range = flow_operand(ranges, node, 0);
    int axis = range->axis;
    if (axis == 0 || axis == joined_axis || joined_axis == 0)
        return NULL;
    for (size_t i = 1; node_operand(node, i); i++) {
        const Range *next = flow_operand(ranges, node, i);
        if (next->axis != axis)
            return NULL;
        range = range_combined(ranges, range, next, interval_hull);
    }
    return range;
}

static const Range *flow_concat(Ranges *ranges, const Node *node)
{
    const Fact *output = fact_of(ranges->facts, node_output(node, 0));
    size_t axis = 0;
    Draft draft = {0};
    if (fact_axis(&axis, output, node_int(node, "axis", 1)))
        draft.axis = (int)axis - (int)output->rank;
    const Range *stacked = stack_alike(ranges, node, draft.axis);
    if (stacked)
        return stacked;

    int64_t begin = 0;
    for (size_t i = 0; node_operand(node, i); i++) {
        const Value *value = node_operand(node, i);
        const Fact *fact = fact_of(ranges->facts, value);
        if (fact_is_empty(fact) == ANSWER_YES)
            continue;
        int64_t size, end;
        if (!fact->has_rank || axis >= fact->rank || !expr_number(&size, fact->dims[axis]) ||
            size < 0 || __builtin_add_overflow(begin, size, &end)) {
            draft.axis = 0;
            end = begin;
        }
        add_operand(&draft, flow_operand(ranges, node, i), value, begin, end);
        begin = end;
    }
    return draft_finish(ranges, &draft);
}

/* How exporters write an assignment to a slice. */
static const Range *flow_scatter(Ranges *ranges, const Node *node)
{
    if (!same_string(node_string(node, "reduction", "none"), "none"))
        return &typical_range;
    Draft draft = {0};
    for (size_t i = 0; i <= 2; i += 2)
        add_operand(&draft, flow_operand(ranges, node, i), node_input(node, i), 0, 0);
    return draft_finish(ranges, &draft);
}

static const Range *flow_pad(Ranges *ranges, const Node *node)
{
    double number = node_float(node, "value", 0);
    const Range *fill = range_uniform(ranges, (Interval){number, number, CERTAINTY_PROVEN}, true);
    if (node_input(node, 2))
        fill = flow_value(ranges, node->inputs[2]);
    const Range *data = range_relocated(ranges, flow_operand(ranges, node, 0), 0);
    return range_combined(ranges, data, range_collapsed(ranges, fill), interval_hull);
}

static const Range *branch_output(Ranges *ranges, const Node *node, const char *name, size_t output)
{
    const Graph *branch = node_graph(node, name);
    bool has_output = branch && output < branch->outputs.count;
    return flow_value(ranges, has_output ? branch->outputs.items[output].value : NULL);
}

static const Range *flow_if(Ranges *ranges, const Node *node, size_t output)
{
    const Range *range = branch_output(ranges, node, "then_branch", output);
    if (node_is_shield(node))
        return range;
    return range_combined(ranges, range, branch_output(ranges, node, "else_branch", output),
                          interval_hull);
}

const Range *flow_join(Ranges *ranges, const Node *node, size_t output)
{
    const char *op = node_float_op(node);
    if (same_string(op, "Concat"))
        return flow_concat(ranges, node);
    if (same_string(op, "Where"))
        return range_combined(ranges, flow_operand(ranges, node, 1), flow_operand(ranges, node, 2),
                              interval_hull);
    if (same_string(op, "ScatterND") || same_string(op, "ScatterElements") ||
        same_string(op, "Scatter"))
        return flow_scatter(ranges, node);
    if (same_string(op, "Pad"))
        return flow_pad(ranges, node);
    if (same_string(op, "If"))
        return flow_if(ranges, node, output);
    /* Any other operator with more than one source of elements is not followed. */
    if (node_has_trait(node, OP_MOVES_DATA))
        for (size_t i = 1; i < node->input_count; i++)
            if (node->inputs[i] && node_input_is_data(node, i))
                return &typical_range;
    return NULL;
}

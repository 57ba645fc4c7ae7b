#include "analysis/values/emptiness.h"

#include "infer/operands.h"
#include "ir/attribute.h"
#include "ir/query.h"

bool concat_input_is_empty(const Facts *facts, const Node *concat, size_t index)
{
    const Value *input = node_input(concat, index);
    return node_is(concat, "Concat") && input && fact_is_empty(fact_of(facts, input)) == ANSWER_YES;
}

static bool adds_nothing(const Facts *facts, const Node *concat, size_t index)
{
    const Fact *fact = fact_of(facts, node_input(concat, index));
    size_t axis;
    return fact_axis(&axis, fact, node_int(concat, "axis", 1)) &&
           expr_is(fact->dims[axis], 0) == ANSWER_YES;
}

bool concat_input_is_needless(const Facts *facts, const Node *concat, size_t index)
{
    if (!node_is(concat, "Concat") || !adds_nothing(facts, concat, index))
        return false;
    if (index > 0)
        return true;
    /* When all are empty, the first is the one that stays. */
    for (size_t i = 1; i < concat->input_count; i++)
        if (concat->inputs[i] && !adds_nothing(facts, concat, i))
            return true;
    return false;
}

bool input_accepts_placeholder(const Node *node, size_t index)
{
    /* An empty list of axes or sizes has a meaning; only empty data has no range. */
    return index > 0 && op_find(node) && !node_input_is_data(node, index);
}

static bool size_can_run_out(const Expr *size)
{
    return expr_depends_on_data(size) && expr_least(size) <= 0;
}

static uint64_t reduced_axes(const Facts *facts, const Node *node, const Fact *input)
{
    size_t axis;
    if (node_is(node, "ArgMax") || node_is(node, "ArgMin"))
        return fact_axis(&axis, input, node_int(node, "axis", 0)) ? (uint64_t)1 << axis : 0;

    IntOperand axes = int_operand(facts, node, 1, "axes");
    if (axes.is_known && axes.count == 0)
        return node_int(node, "noop_with_empty_axes", 0) ? 0 : UINT64_MAX;
    uint64_t reduced = 0;
    for (size_t i = 0; i < axes.count; i++) {
        if (!fact_axis(&axis, input, axes.items[i]))
            return 0;
        reduced |= (uint64_t)1 << axis;
    }
    return reduced;
}

uint64_t reduction_empty_axes(const Facts *facts, const Node *node)
{
    const Fact *input = fact_of(facts, node_input(node, 0));
    if (!input->has_rank || !node_has_trait(node, OP_NEEDS_ELEMENTS))
        return 0;
    uint64_t empty = 0;
    for (size_t axis = 0; axis < input->rank; axis++)
        if (expr_is(input->dims[axis], 0) == ANSWER_YES || size_can_run_out(input->dims[axis]))
            empty |= (uint64_t)1 << axis;
    return empty ? empty & reduced_axes(facts, node, input) : 0;
}

bool reduction_can_be_guarded(const Facts *facts, const Node *node)
{
    return (node_is(node, "ReduceMax") || node_is(node, "ReduceMin")) &&
           element_is_float(fact_of(facts, node_input(node, 0))->element);
}

bool fact_can_run_empty(const Fact *fact)
{
    for (size_t axis = 0; fact->has_rank && axis < fact->rank; axis++)
        if (size_can_run_out(fact->dims[axis]))
            return true;
    return false;
}

#include "passes/simplify/reshape_target.h"

#include "ir/attribute.h"
#include "ir/query.h"

bool node_only_reshapes(const Node *node)
{
    return node_has_trait(node, OP_RESHAPES) && node->output_count == 1 &&
           !node_is(node, "Identity") && !node_has_trait(node, OP_RANDOM);
}

bool reshape_stands_alone(const Facts *facts, const Node *node)
{
    const Fact *target = fact_of(facts, node_input(node, 1));
    size_t count;
    if (!node_is(node, "Reshape"))
        return false;
    if (node_int(node, "allowzero", 0))
        return true;
    if (!target->elements || !fact_static_count(&count, target))
        return false;
    for (size_t i = 0; i < count; i++)
        if (expr_is(target->elements[i], 0) != ANSWER_NO)
            return false;
    return true;
}

static const Expr *count_of(ExprPool *pool, const Fact *fact)
{
    const Expr *count = expr_int(pool, 1);
    for (size_t i = 0; i < fact->rank; i++)
        count = expr_multiply(count, fact->dims[i]);
    return count;
}

static bool same_count(const Fact *a, const Fact *b)
{
    if (!a->has_rank || !b->has_rank)
        return false;
    if (a->rank == 0 && b->rank == 0)
        return true;
    ExprPool *pool = expr_pool(a->rank ? a->dims[0] : b->dims[0]);
    return expr_equal(count_of(pool, a), count_of(pool, b)) == ANSWER_YES;
}

bool reshape_can_skip(const Facts *facts, const Node *first, const Node *last)
{
    bool fixes_count =
        !node_is(last, "Reshape") || (fact_of(facts, node_input(last, 1))->elements &&
                                      reshape_open_axis(facts, last) == MAX_RANK);
    return fixes_count ||
           same_count(fact_of(facts, first->inputs[0]), fact_of(facts, first->outputs[0]));
}

static bool can_leave_open(const Fact *from, const Fact *to, size_t axis, size_t open_axis)
{
    for (size_t i = 0; i < to->rank; i++)
        if (i != axis && expr_least(to->dims[i]) < 1)
            return false;
    return axis == open_axis || same_count(from, to);
}

bool reshape_target_find(int64_t *target, const Fact *from, const Fact *to, size_t open_axis)
{
    if (!to->has_rank)
        return false;
    size_t open_count = 0;
    for (size_t i = 0; i < to->rank; i++) {
        if (expr_number(&target[i], to->dims[i]) && target[i] > 0)
            continue;
        if (from->has_rank && i < from->rank &&
            expr_equal(from->dims[i], to->dims[i]) == ANSWER_YES)
            target[i] = 0;
        else if (open_count++ == 0 && can_leave_open(from, to, i, open_axis))
            target[i] = -1;
        else
            return false;
    }
    return true;
}

size_t reshape_open_axis(const Facts *facts, const Node *node)
{
    const Fact *target = fact_of(facts, node_input(node, 1));
    size_t count;
    if (!node_is(node, "Reshape") || !target->elements || !fact_static_count(&count, target))
        return MAX_RANK;
    for (size_t i = 0; i < count; i++)
        if (expr_is(target->elements[i], -1) == ANSWER_YES)
            return i;
    return MAX_RANK;
}

#include "quant/ort/broadcast.h"

#include "ir/edit.h"
#include "ir/query.h"

enum { LONGEST_SHORT_RUN = 8, FEWEST_REPEATS = 16, MOST_ELEMENTS = 1 << 14 };

static bool is_short_run(const Tensor *constant)
{
    if (!constant || constant->type != ELEMENT_FLOAT || constant->rank == 0)
        return false;
    int64_t run = constant->dims[constant->rank - 1];
    return run > 1 && run <= LONGEST_SHORT_RUN &&
           (constant->rank == 1 || constant->dims[constant->rank - 2] == 1);
}

void lengthen_broadcast(const Site *site)
{
    const Node *node = site->node;
    if (!(node_is(node, "Mul") || node_is(node, "Div") || node_is(node, "Add") ||
          node_is(node, "Sub")) ||
        notes_of(site->recipe->prepared, node)->reason != FLOAT_DECODE ||
        reads_integers(site->recipe, node) || !node_is(site->copy, node->op_type))
        return;
    for (size_t i = 0; i < 2; i++) {
        const Tensor *constant = value_constant(site->copy->inputs[i]);
        const Fact *other = fact_of(site->facts, node->inputs[1 - i]);
        /* A MatMul's bias is fused into it only as it is. */
        if (!is_short_run(constant) || node_is(node->inputs[1 - i]->producer, "MatMul"))
            continue;
        int64_t repeats;
        if (other->has_rank && other->rank >= 2 &&
            expr_number(&repeats, other->dims[other->rank - 2]) && repeats >= FEWEST_REPEATS &&
            constant->count <= MOST_ELEMENTS / (size_t)repeats)
            node_set_input(site->copy, i,
                           BUILD(&site->builder, "Expand", site->copy->inputs[i],
                                 build_ints(&site->builder, "repeats", INTS(repeats, 1))));
    }
}

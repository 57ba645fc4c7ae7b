/*
 * For a Softmax over an inner axis, ONNX Runtime transposes twice and works on short rows. The same
 * sums as separate nodes run along the long axes that follow, about three times as fast.
 */
#include "ir/attribute.h"
#include "ir/edit.h"
#include "ir/query.h"
#include "quant/kernels/rewrites.h"

enum { SHORTEST_RUN = 256, AXES_INPUT_OPSET = 18 };

/* A size that is not fixed is taken to be long. */
static bool has_long_runs(const Fact *fact, size_t axis)
{
    double run = 1;
    for (size_t later = axis + 1; later < fact->rank; later++) {
        int64_t size;
        run *= expr_number(&size, fact->dims[later]) ? (double)size : SHORTEST_RUN;
    }
    return run >= SHORTEST_RUN;
}

void spell_out_softmax(const Site *site)
{
    if (!node_is(site->node, "Softmax") || node_choice(site->recipe, site->node)->reads_integers)
        return;
    const Fact *fact = fact_of(site->facts, site->node->inputs[0]);
    int64_t axis = node_int(site->node, "axis", -1);
    axis += axis < 0 ? (int64_t)fact->rank : 0;
    if (!fact->has_rank || fact->element != ELEMENT_FLOAT || axis < 0 ||
        !has_long_runs(fact, (size_t)axis) || fact_is_empty(fact) != ANSWER_NO)
        return;

    const Builder *builder = &site->builder;
    Value *logits = site->twin->inputs[0], *axes = build_ints(builder, "axes", &axis, 1);
    Value *greatest = BUILD(builder, "ReduceMax", logits);
    if (node_opset(site->node) < AXES_INPUT_OPSET)
        node_set_ints(producer_of(greatest), "axes", &axis, 1);
    else
        node_add_input(producer_of(greatest), axes);
    Value *powers = BUILD(builder, "Exp", BUILD(builder, "Sub", logits, greatest));
    Value *sums = BUILD(builder, "ReduceSum", powers, axes);
    node_set_output(build_node(builder, "Div", VALUES(powers, sums)), 0, site->twin->outputs[0]);
    node_remove(site->twin);
}

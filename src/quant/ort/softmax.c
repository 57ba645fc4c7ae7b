#include "quant/ort/softmax.h"

#include "infer/operands.h"
#include "ir/attribute.h"
#include "ir/edit.h"
#include "ir/query.h"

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

static Node *build_softmax(const Site *site, Value *logits, int64_t axis)
{
    const Builder *builder = &site->builder;
    Value *axes = build_ints(builder, "axes", &axis, 1);
    Value *greatest = BUILD(builder, "ReduceMax", logits);
    if (node_opset(site->node) < AXES_INPUT_OPSET)
        node_set_ints(producer_of(greatest), "axes", &axis, 1);
    else
        node_add_input(producer_of(greatest), axes);
    Value *powers = BUILD(builder, "Exp", BUILD(builder, "Sub", logits, greatest));
    return build_node(builder, "Div", VALUES(powers, BUILD(builder, "ReduceSum", powers, axes)));
}

/* Before opset 13, exporters had to move the axis to the end themselves. NULL if none did. */
static Node *build_before_transpose(const Site *site, size_t axis, size_t rank)
{
    const Node *moving = site->node->inputs[0]->producer, *copy = site->copy->inputs[0]->producer;
    if (!node_is(moving, "Transpose") || !node_is(copy, "Transpose"))
        return NULL;
    Ints order = node_ints(moving, "perm");
    const Fact *source = fact_of(site->facts, moving->inputs[0]);
    if (order.count != rank || !source->has_rank || order.items[axis] < 0 ||
        !has_long_runs(source, (size_t)order.items[axis]))
        return NULL;
    Value *shares = build_output(build_softmax(site, copy->inputs[0], order.items[axis]));
    Node *moved = build_node(&site->builder, "Transpose", VALUES(shares));
    node_set_ints(moved, "perm", order.items, order.count);
    return moved;
}

void spell_out_softmax(const Site *site)
{
    if (!node_is(site->node, "Softmax") || reads_integers(site->recipe, site->node))
        return;
    const Fact *fact = fact_of(site->facts, node_input(site->node, 0));
    size_t axis;
    if (!fact_axis(&axis, fact, node_int(site->node, "axis", -1)) ||
        fact->element != ELEMENT_FLOAT || fact_is_empty(fact) != ANSWER_NO)
        return;
    Node *last = has_long_runs(fact, axis)
                     ? build_softmax(site, site->copy->inputs[0], (int64_t)axis)
                     : build_before_transpose(site, axis, fact->rank);
    if (!last)
        return;
    node_set_output(last, 0, site->copy->outputs[0]);
    node_remove(site->copy);
}

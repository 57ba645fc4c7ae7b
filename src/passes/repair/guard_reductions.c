/*
 * Before 1.19, ONNX Runtime cannot reduce an empty axis. One more element, of minus infinity for a
 * maximum, changes no result and gives the one that ONNX specifies for no elements. It is added
 * in float64, as a quantizer would take an infinity among floats for their range.
 */
#include <math.h>

#include "analysis/values/emptiness.h"
#include "passes/repair/repairs.h"
#include "passes/rewrite.h"

enum { OPSET_WITH_PADS_AS_INPUT = 11 };

static Value *build_padding(Node *node, const Fact *data, uint64_t axes)
{
    int64_t pads[2 * MAX_RANK] = {0};
    for (size_t axis = 0; axis < data->rank; axis++)
        pads[data->rank + axis] = (int64_t)(axes >> axis & 1);
    float fill = node_is(node, "ReduceMax") ? -INFINITY : INFINITY;

    Builder builder = builder_before(node);
    Value *wide = build_cast(&builder, node->inputs[0], ELEMENT_DOUBLE);
    if (node_opset(node) >= OPSET_WITH_PADS_AS_INPUT)
        return BUILD(&builder, "Pad", wide, build_ints(&builder, "pads", pads, 2 * data->rank),
                     build_scalar(&builder, "fill", ELEMENT_DOUBLE, fill));
    Value *padded = BUILD(&builder, "Pad", wide);
    node_set_ints(producer_of(padded), "pads", pads, 2 * data->rank);
    node_set_float(producer_of(padded), "value", fill);
    return padded;
}

static void guard(PassContext *context, const Facts *facts, Node *node)
{
    uint64_t axes = reduction_empty_axes(facts, node);
    if (!axes || !node_output(node, 0) || !reduction_can_be_guarded(facts, node))
        return;
    pass_report(context, "guarded %s against an empty axis", pass_node_name(context, node));
    const Fact *data = fact_of(facts, node->inputs[0]);
    node_set_input(node, 0, build_padding(node, data, axes));
    build_cast_after(node, 0, data->element);
}

static Status run(PassContext *context, Error *error)
{
    const Facts *facts;
    TRY(pass_facts(&facts, context, error));
    FOR_EACH_NODE_DEEP(node, context->model->graph)
        guard(context, facts, node);
    return STATUS_OK;
}

const Pass guard_reductions_pass = {
    .name = "guard-reductions",
    .summary = "pad an axis that may be empty before ReduceMax or ReduceMin",
    .run = run,
};

/* Casts around a node whose types its operator, or ONNX Runtime, refuses. */
#include "passes/repair/repairs.h"
#include "passes/rewrite.h"
#include "target/widening.h"

static void widen(Node *node, const Widening *widening)
{
    const Signature *signature = node_signature(node);
    Builder before = builder_before(node);
    for (size_t i = 0; i < node->input_count; i++)
        if (node->inputs[i] && widening_covers(widening, signature_input(signature, i)))
            node_set_input(node, i, build_cast(&before, node->inputs[i], widening->to));
    for (size_t i = 0; i < node->output_count; i++)
        if (node->outputs[i] && widening_covers(widening, signature_output(signature, i)))
            build_cast_after(node, i, widening->from);
}

static Status run(PassContext *context, Error *error)
{
    const Facts *facts;
    TRY(pass_facts(&facts, context, error));
    Widening widening;
    FOR_EACH_NODE_DEEP(node, context->model->graph)
        while (!context->model->arena.failed && widening_find(&widening, facts, node)) {
            pass_report(context, "gave %s its '%s' as %s, not %s", pass_node_name(context, node),
                        widening.parameter->name, element_name(widening.to),
                        element_name(widening.from));
            widen(node, &widening);
        }
    return STATUS_OK;
}

const Pass operand_types_pass = {
    .name = "operand-types",
    .summary = "widen an operand whose type the operator or ONNX Runtime does not take",
    .run = run,
};

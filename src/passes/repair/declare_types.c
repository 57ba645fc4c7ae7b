/*
 * ONNX's inference stops at an operator of another domain, and ONNX Runtime's quantizer leaves
 * every tensor without a type in float. A declaration lets it carry on.
 */
#include "infer/declare.h"
#include "passes/repair/repairs.h"
#include "passes/rewrite.h"

static void declare(PassContext *context, const Facts *facts, Value *value)
{
    const Fact *fact = fact_of(facts, value);
    if (!value || value->declared || value_is_output(value) || fact->kind != TYPE_TENSOR ||
        fact->element == ELEMENT_UNDEFINED)
        return;
    pass_report(context, "declared the type of %s", pass_value_name(context, value));
    value_declare(value, fact_to_type(&context->model->arena, fact));
}

static Status run(PassContext *context, Error *error)
{
    const Facts *facts;
    TRY(pass_facts(&facts, context, error));
    FOR_EACH_NODE_DEEP(node, context->model->graph)
        for (size_t i = 0; node->domain[0] && i < node->output_count; i++)
            declare(context, facts, node->outputs[i]);
    return STATUS_OK;
}

const Pass declare_types_pass = {
    .name = "declare-types",
    .summary = "declare the outputs of operators that ONNX's own inference does not know",
    .run = run,
};

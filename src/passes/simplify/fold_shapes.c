/* Arithmetic on sizes often has a fixed result although the tensors that it asks are dynamic. */
#include "passes/rewrite.h"
#include "passes/simplify/simplifications.h"

static bool reads_a_variable(const Node *node)
{
    for (size_t i = 0; i < node->input_count; i++)
        if (node->inputs[i] && !value_constant(node->inputs[i]))
            return true;
    return false;
}

static const Tensor *known_contents(Arena *arena, const Fact *fact)
{
    int64_t dims[MAX_RANK], numbers[MAX_ELEMENTS];
    size_t count;
    if (!fact->elements || !fact_static_shape(dims, fact) || !fact_static_count(&count, fact) ||
        count > MAX_ELEMENTS)
        return NULL;
    for (size_t i = 0; i < count; i++)
        if (!expr_number(&numbers[i], fact->elements[i]))
            return NULL;
    Tensor *tensor = tensor_new(arena, fact->element, fact->rank, dims);
    for (size_t i = 0; tensor && i < count; i++)
        tensor_set_int(tensor, i, numbers[i]);
    return tensor;
}

static bool rewrite(PassContext *context, const Facts *facts, Node *node)
{
    if (node->output_count != 1 || !reads_a_variable(node) || node_has_trait(node, OP_QUANTIZED))
        return false;
    const Tensor *tensor = known_contents(&context->model->arena, fact_of(facts, node->outputs[0]));
    if (!tensor)
        return false;
    pass_report(context, "computed %s from the inferred sizes", pass_node_name(context, node));
    node_become_constants(node, &tensor);
    return true;
}

const Pass fold_shapes_pass = {
    .name = "fold-shapes",
    .summary = "compute shape arithmetic whose result is the same for all input sizes",
    .rewrite = rewrite,
};

/* A quantizer takes a Constant's output for an activation: it calibrates it, and rounds it. */
#include "infer/evaluate.h"
#include "passes/repair/repairs.h"
#include "passes/rewrite.h"

static void convert(PassContext *context, Node *node)
{
    if (!node_is(node, "Constant") || node->output_count != 1 || !node->outputs[0])
        return;
    const Tensor *tensor = constant_node_tensor(&context->model->arena, node);
    /* The output of a sparse constant is dense, while a sparse initializer is not. */
    if (!tensor || tensor->state != TENSOR_SOUND)
        return;
    pass_report(context, "made an initializer of %s", pass_node_name(context, node));
    node_become_constants(node, &tensor);
}

static Status run(PassContext *context, Error *error)
{
    GraphList graphs = pass_graphs(context);
    for (size_t i = 0; i < graphs.count; i++)
        FOR_EACH_NODE(node, graphs.items[i])
            convert(context, node);
    return model_status(context->model, error);
}

const Pass constant_nodes_pass = {
    .name = "constant-nodes",
    .summary = "turn Constant nodes into initializers",
    .run = run,
};

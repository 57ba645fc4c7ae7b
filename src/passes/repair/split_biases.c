/* An int32 bias takes its scale from its layer's input and weight, so it cannot serve two. */
#include "passes/repair/repairs.h"
#include "passes/rewrite.h"

enum { BIAS = 2 };

static void split(PassContext *context, Node *node)
{
    Value *bias = node_input(node, BIAS);
    const Tensor *tensor = value_constant(bias);
    if (!tensor || !element_is_float(tensor->type) || bias->use_count == 1 ||
        !node_has_trait(node, OP_WEIGHTED))
        return;
    pass_report(context, "gave %s its own copy of the bias %s", pass_node_name(context, node),
                pass_value_name(context, bias));
    node_set_constant(node, BIAS, "bias", tensor);
}

static Status run(PassContext *context, Error *error)
{
    GraphList graphs = pass_graphs(context);
    for (size_t i = graphs.count; i-- > 0;)
        FOR_EACH_NODE_BACKWARD(node, graphs.items[i])
            split(context, node);
    return model_status(context->model, error);
}

const Pass split_biases_pass = {
    .name = "split-biases",
    .summary = "give each layer a bias of its own",
    .run = run,
};

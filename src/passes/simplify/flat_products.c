/*
 * A linear layer on a stack of matrices is a MatMul and an Add. Between two reshapings it can work
 * on one tall matrix instead, at no cost, and be a Gemm.
 */
#include "passes/rewrite.h"
#include "passes/simplify/reshape_target.h"
#include "passes/simplify/simplifications.h"

typedef struct {
    Node *opening, *product, *sum;
    Value *weight, *bias;
} Layer;

static bool find_layer(Layer *layer, const Node *closing)
{
    layer->sum = node_private_feeder(closing, 0);
    if (!node_is(layer->sum, "Add"))
        return false;
    size_t side = value_constant(layer->sum->inputs[0]) != NULL;
    layer->product = node_private_feeder(layer->sum, side);
    if (!node_is(layer->product, "MatMul"))
        return false;
    layer->opening = node_private_feeder(layer->product, 0);
    layer->weight = node_input(layer->product, 1);
    layer->bias = node_input(layer->sum, 1 - side);
    const Tensor *weight = value_constant(layer->weight), *bias = value_constant(layer->bias);
    return node_only_reshapes(layer->opening) && weight && weight->rank == 2 && weight->count > 0 &&
           element_is_float(weight->type) && bias && bias->rank == 1 &&
           bias->dims[0] == weight->dims[1];
}

/* The target that gives the node's output from the rows of its present input. */
static bool find_target(int64_t *target, const Facts *facts, const Node *closing)
{
    const Fact *stack = fact_of(facts, closing->inputs[0]);
    if (!stack->has_rank || stack->rank == 0)
        return false;
    const Expr *columns = stack->dims[stack->rank - 1];
    const Expr *dims[] = {expr_int(expr_pool(columns), 1), columns};
    for (size_t i = 0; i + 1 < stack->rank; i++)
        dims[0] = expr_multiply(dims[0], stack->dims[i]);
    Fact matrix = {.kind = TYPE_TENSOR, .has_rank = true, .rank = 2, .dims = dims};
    return reshape_target_find(target, &matrix, fact_of(facts, closing->outputs[0]),
                               reshape_open_axis(facts, closing));
}

static bool rewrite(PassContext *context, const Facts *facts, Node *node)
{
    Layer layer;
    if (!node_only_reshapes(node) || !find_layer(&layer, node) ||
        !reshape_can_skip(facts, layer.opening, node))
        return false;
    const Fact *to = fact_of(facts, node->outputs[0]);
    int64_t target[MAX_RANK];
    bool keeps_target = reshape_stands_alone(facts, node);
    if (!keeps_target && !find_target(target, facts, node))
        return false;
    pass_report(context, "made a Gemm of %s and %s", pass_node_name(context, layer.product),
                pass_node_name(context, layer.sum));

    Builder builder = builder_before(layer.product);
    Value *shape = build_ints(&builder, "rows", INTS(-1, layer.weight->initializer->dims[0]));
    Value *rows = BUILD(&builder, "Reshape", layer.opening->inputs[0], shape);
    node_repoint(node, 0, BUILD(&builder, "Gemm", rows, layer.weight, layer.bias));
    node_remove(layer.product);
    node_remove(layer.opening);
    if (!keeps_target) {
        node_become(node, "Reshape", VALUES(node->inputs[0]));
        node_set_constant_ints(node, 1, "shape", target, to->rank);
    }
    return true;
}

const Pass flat_products_pass = {
    .name = "flat-products",
    .summary = "make a Gemm of a MatMul and an Add that lie between two reshapings",
    .rewrite = rewrite,
};

/* Normalizations that are fused into a kernel which does something else. */
#include "target/optimizer/edge.h"

/* The fused kernel normalizes the last axis, with a scale and a bias of one axis. */
bool adds_before_odd_norm(const Edge *edge)
{
    const Node *norm = edge->reader;
    if (!node_is(edge->producer, "Add") || !node_is(norm, "LayerNormalization") ||
        edge->index != 0 || fact_of(edge->facts, edge->value)->rank != 3)
        return false;
    int64_t axis = node_int(norm, "axis", -1);
    return (axis != -1 && axis != 2) || fact_of(edge->facts, node_input(norm, 1))->rank > 1 ||
           fact_of(edge->facts, node_input(norm, 2))->rank > 1;
}

/* The Pow of x / sqrt(mean(x ^ n) + e) * scale, if the edge leads from its Sqrt to its Div. */
static const Node *power_of_norm(const Value **scale, const Edge *edge)
{
    const Node *sum = producer_of(node_input(edge->producer, 0)), *quotient = edge->reader;
    if (!node_is(edge->producer, "Sqrt") || !node_is(quotient, "Div") || edge->index != 1 ||
        !node_is(sum, "Add") || !node_output(quotient, 0))
        return NULL;
    const Node *mean = producer_of(node_input(sum, 0));
    if (!node_is(mean, "ReduceMean"))
        mean = producer_of(node_input(sum, 1));
    const Node *power = node_is(mean, "ReduceMean") ? producer_of(node_input(mean, 0)) : NULL;
    const Node *product = value_only_user(quotient->outputs[0]);
    if (!node_is(power, "Pow") || !node_is(product, "Mul"))
        return NULL;
    *scale = node_input(product, node_input(product, 0) == quotient->outputs[0]);
    return power;
}

bool normalizes_by_another_power(const Edge *edge)
{
    const Value *scale;
    const Node *power = power_of_norm(&scale, edge);
    const Tensor *exponent = power ? value_fixed_tensor(node_input(power, 1)) : NULL;
    return exponent && exponent->count > 0 && tensor_real(exponent, 0) != 2;
}

bool normalizes_with_one_scale(const Edge *edge)
{
    const Value *scale;
    const Tensor *stored = power_of_norm(&scale, edge) ? value_fixed_tensor(scale) : NULL;
    return stored && stored->rank == 1 && stored->count == 1;
}

/* It takes the Cast into the fused node, and leaves the scale as float32. */
bool normalizes_widened_halves(const Edge *edge)
{
    const Value *scale;
    const Node *power = power_of_norm(&scale, edge);
    const Node *centred = power ? producer_of(node_input(power, 0)) : NULL;
    const Node *cast = node_is(centred, "Sub") ? producer_of(node_input(centred, 0)) : NULL;
    return node_is(cast, "Cast") &&
           fact_of(edge->facts, node_input(cast, 0))->element == ELEMENT_FLOAT16 &&
           fact_of(edge->facts, scale)->element == ELEMENT_FLOAT &&
           fact_of(edge->facts, scale)->rank == 1;
}

bool normalizes_stacked_product(const Edge *edge)
{
    return node_is(edge->producer, "MatMul") && node_is(edge->reader, "BatchNormalization") &&
           edge->index == 0 && fact_of(edge->facts, edge->value)->rank > 2;
}

/* Q and DQ nodes that are copied or fused wrongly. */
#include "target/fusion.h"
#include "target/optimizer/edge.h"

enum { OPSET_WITH_OUTPUT_DTYPE = 21 };

static size_t scale_count(const Node *conversion)
{
    const Tensor *scale = value_fixed_tensor(node_input(conversion, 1));
    return scale ? scale->count : 0;
}

/* Whether the runtime will copy the DQ across the reader, behind a Q of its own making. */
static bool spreads_encoding(const Edge *edge)
{
    return node_is_dequantize(edge->producer) && scale_count(edge->producer) == 1 &&
           edge->index == 0 && node_passes_encoding(edge->reader) &&
           !value_quantizer(node_output(edge->reader, 0));
}

bool spreads_without_zero_point(const Edge *edge)
{
    if (!spreads_encoding(edge) || node_input(edge->producer, 2))
        return false;
    ElementType type = fact_of(edge->facts, node_input(edge->producer, 0))->element;
    return type == ELEMENT_INT8 || type == ELEMENT_INT16 || type == ELEMENT_UINT16;
}

/* As a bias is, on its way to an Add. No Q writes that type. */
bool spreads_int32(const Edge *edge)
{
    return spreads_encoding(edge) &&
           fact_of(edge->facts, node_input(edge->producer, 0))->element == ELEMENT_INT32;
}

static bool dequantizes_activation(const Edge *edge)
{
    return node_is_dequantize(edge->producer) &&
           !value_fixed_tensor(value_before_rounding(edge->value));
}

bool spreads_int8(const Edge *edge)
{
    return spreads_encoding(edge) && dequantizes_activation(edge) &&
           conversion_type(edge->producer) == ELEMENT_INT8 &&
           node_opset(edge->reader) >= OPSET_WITH_OUTPUT_DTYPE;
}

/* To make a Gemm of the two it adds a Reshape, and then copies the DQ across that. */
bool adds_to_int8_product(const Edge *edge)
{
    const Node *product = edge->producer;
    const Value *input = node_input(product, 0);
    return node_is(product, "MatMul") && node_is(edge->reader, "Add") &&
           node_opset(product) >= OPSET_WITH_OUTPUT_DTYPE && edge->is_private &&
           node_is_dequantize(producer_of(input)) &&
           conversion_type(input->producer) == ELEMENT_INT8 &&
           fact_of(edge->facts, input)->rank > 2 &&
           fact_of(edge->facts, node_input(product, 1))->rank == 2;
}

static bool has_integer_kernel(const Node *node)
{
    return node && !kernel_of(node) && kernel_for(node_float_op(node));
}

bool reads_scale_per_channel(const Edge *edge)
{
    const Node *node = edge->reader;
    if (!dequantizes_activation(edge) || scale_count(edge->producer) <= 1 ||
        !has_integer_kernel(node))
        return false;
    return node_is_weighted(node) ? edge->index == 0
                                  : value_quantizer(node_output(node, 0)) != NULL;
}

bool writes_scale_per_channel(const Edge *edge)
{
    if (!node_is_quantize(edge->reader) || edge->index != 0 || scale_count(edge->reader) <= 1 ||
        !has_integer_kernel(edge->producer))
        return false;
    const Value *input = node_input(edge->producer, 0);
    return input && node_is_dequantize(input->producer);
}

#include "analysis/flow/quantized.h"

#include "ir/attribute.h"
#include "ir/query.h"

enum { ENCODED_INPUTS = 3 }; /* data, scale and zero point */

static const Kernel kernels[] = {
    {"QLinearConv", "", "Conv", "dszdszSZb"},
    {"QLinearMatMul", "", "MatMul", "dszdszSZ"},
    {"QGemm", MICROSOFT_DOMAIN, "Gemm", "dszdszbSZ"},
    {"QLinearAdd", MICROSOFT_DOMAIN, "Add", "dszdszSZ"},
    {"QLinearMul", MICROSOFT_DOMAIN, "Mul", "dszdszSZ"},
    {"QLinearSigmoid", MICROSOFT_DOMAIN, "Sigmoid", "dszSZ"},
    {"QLinearLeakyRelu", MICROSOFT_DOMAIN, "LeakyRelu", "dszSZ"},
    {"QLinearSoftmax", MICROSOFT_DOMAIN, "Softmax", "dszSZ"},
    {"QLinearAveragePool", MICROSOFT_DOMAIN, "AveragePool", "dszSZ"},
    {"QLinearGlobalAveragePool", MICROSOFT_DOMAIN, "GlobalAveragePool", "dszSZ"},
    {"QLinearConcat", MICROSOFT_DOMAIN, "Concat", "SZdsz*"},
    {"QLinearWhere", MICROSOFT_DOMAIN, "Where", "cdszdszSZ"},
    {"QLinearConv", MICROSOFT_DOMAIN, "Conv", "dszdszSZb"},
    {"ConvInteger", "", "Conv", "ddzz"},
    {"MatMulInteger", "", "MatMul", "ddzz"},
};

static bool is_standard_or_microsoft(const Node *node, const char *op_type)
{
    return node && same_string(node->op_type, op_type) &&
           (!node->domain[0] || same_string(node->domain, MICROSOFT_DOMAIN));
}

bool node_is_quantize(const Node *node)
{
    return is_standard_or_microsoft(node, "QuantizeLinear");
}

bool node_is_dequantize(const Node *node)
{
    return is_standard_or_microsoft(node, "DequantizeLinear");
}

bool node_is_conversion(const Node *node)
{
    return node_is_quantize(node) || node_is_dequantize(node);
}

ElementType conversion_type(const Node *conversion)
{
    const Tensor *zero_point = value_fixed_tensor(node_input(conversion, 2));
    if (zero_point)
        return zero_point->type;
    if (node_is_quantize(conversion) && !node_input(conversion, 2))
        return (ElementType)node_int(conversion, "output_dtype", ELEMENT_UINT8);
    const Value *integers = node_input(conversion, 0);
    if (!node_is_dequantize(conversion) || !integers)
        return ELEMENT_UNDEFINED;
    if (node_is_quantize(integers->producer))
        return conversion_type(integers->producer);
    return value_fixed_tensor(integers) ? value_fixed_tensor(integers)->type : ELEMENT_UNDEFINED;
}

const Kernel *kernel_of(const Node *node)
{
    for (size_t i = 0; node && i < COUNT_OF(kernels); i++)
        if (node->op_type[0] == kernels[i].op_type[0] &&
            same_string(node->op_type, kernels[i].op_type) &&
            same_string(node->domain, kernels[i].domain))
            return &kernels[i];
    return NULL;
}

const Kernel *kernel_for(const char *float_op)
{
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        if (same_string(float_op, kernels[i].float_op))
            return &kernels[i];
    return NULL;
}

char kernel_role(const Kernel *kernel, size_t index)
{
    size_t length = strcspn(kernel->inputs, "*");
    if (index < length)
        return kernel->inputs[index];
    if (!kernel->inputs[length])
        return 0;
    return kernel->inputs[length - ENCODED_INPUTS + (index - length) % ENCODED_INPUTS];
}

const char *node_float_op(const Node *node)
{
    const Kernel *kernel = kernel_of(node);
    if (kernel)
        return kernel->float_op;
    return node && !node->domain[0] ? node->op_type : "";
}

bool node_is_weighted(const Node *node)
{
    const char *op = node_float_op(node);
    return same_string(op, "Conv") || same_string(op, "ConvTranspose") || same_string(op, "Gemm") ||
           same_string(op, "MatMul");
}

/* Past the node's inputs when there is no such operand. */
static size_t operand_position(const Node *node, size_t index)
{
    const Kernel *kernel = kernel_of(node);
    if (!kernel)
        return index;
    if (strchr(kernel->inputs, '*'))
        return strcspn(kernel->inputs, "d") + index * ENCODED_INPUTS;
    for (size_t i = 0; kernel->inputs[i]; i++)
        if (strchr("dbc", kernel->inputs[i]) && index-- == 0)
            return i;
    return node->input_count;
}

Value *node_operand(const Node *node, size_t index)
{
    return node_input(node, operand_position(node, index));
}

static Encoding encoding_at(const Node *node, size_t position)
{
    return (Encoding){node_input(node, position), node_input(node, position + 1),
                      node_is_conversion(node) ? conversion_type(node) : ELEMENT_UNDEFINED};
}

Encoding operand_encoding(const Node *node, size_t index)
{
    if (node_is_dequantize(node) && index == 0)
        return encoding_at(node, 1);
    const Kernel *kernel = kernel_of(node);
    size_t next = operand_position(node, index) + 1;
    return kernel && kernel_role(kernel, next) == 's' ? encoding_at(node, next) : (Encoding){0};
}

Encoding output_encoding(const Node *node)
{
    if (node_is_quantize(node))
        return encoding_at(node, 1);
    const Kernel *kernel = kernel_of(node);
    if (!kernel || !strchr(kernel->inputs, 'S'))
        return (Encoding){0};
    return encoding_at(node, strcspn(kernel->inputs, "S"));
}

static bool same_contents(const Value *a, const Value *b)
{
    const Tensor *first = value_fixed_tensor(a);
    const Tensor *second = value_fixed_tensor(b);
    return first && second && tensor_equal(first, second);
}

bool encodings_equal(Encoding a, Encoding b)
{
    return same_contents(a.scale, b.scale) &&
           ((!a.zero_point && !b.zero_point) || same_contents(a.zero_point, b.zero_point));
}

Grid grid_make(ElementType type, double step, int64_t zero_point)
{
    int64_t levels = INT64_C(1) << element_bits(type);
    int64_t least = element_is_signed_integer(type) ? -levels / 2 : 0;
    return (Grid){type, step, zero_point, (double)(least - zero_point) * step,
                  (double)(least + levels - 1 - zero_point) * step};
}

bool encoding_grid(Grid *grid, Encoding encoding)
{
    const Tensor *scale = value_fixed_tensor(encoding.scale);
    const Tensor *zero = value_fixed_tensor(encoding.zero_point);
    if (!scale || scale->count != 1 || (encoding.zero_point && (!zero || zero->count != 1)))
        return false;
    ElementType type = zero ? zero->type : encoding.type;
    if (type == ELEMENT_UNDEFINED)
        type = ELEMENT_UINT8;
    if (!element_is_integer(type) || element_bits(type) > 32)
        return false;
    *grid = grid_make(type, tensor_real(scale, 0), zero ? tensor_int(zero, 0) : 0);
    return true;
}

const Tensor *value_fixed_tensor(const Value *value)
{
    if (!value || !node_is(value->producer, "Constant"))
        return value_constant(value);
    const Tensor *tensor = node_tensor(value->producer, "value");
    return tensor_is_readable(tensor) ? tensor : NULL;
}

const Value *value_before_rounding(const Value *value)
{
    if (value && node_is_dequantize(value->producer) && node_input(value->producer, 0))
        value = node_input(value->producer, 0);
    if (value && node_is_quantize(value->producer) && node_input(value->producer, 0))
        value = node_input(value->producer, 0);
    return value;
}

const Tensor *node_integer_weight(const Node *node)
{
    if (!node_is_weighted(node))
        return NULL;
    const Tensor *weight = value_fixed_tensor(value_before_rounding(node_operand(node, 1)));
    return weight && element_is_integer(weight->type) ? weight : NULL;
}

#include "target/fusion.h"

#include <math.h>

#include "analysis/flow/quantized.h"
#include "infer/op.h"
#include "ir/attribute.h"
#include "ir/query.h"

/* Bounds the walks along a chain of Reshapes, which a broken model may close into a cycle. */
enum { LONGEST_CHAIN = 8 };

static double clip_bound(const Node *clip, size_t index, const char *attribute, double none)
{
    if (!node_input(clip, index))
        return node_float(clip, attribute, (float)none);
    const Tensor *bound = value_fixed_tensor(clip->inputs[index]);
    return bound && bound->count == 1 ? tensor_real(bound, 0) : NAN;
}

static bool saturation_replaces(const Node *quantize, const Node *activation)
{
    Grid grid;
    if (!encoding_grid(&grid, output_encoding(quantize)))
        return false;
    if (node_is(activation, "Relu"))
        return grid.low >= 0;
    double slack = grid.step / 2;
    return node_is(activation, "Clip") &&
           grid.low > clip_bound(activation, 1, "min", -INFINITY) - slack &&
           grid.high < clip_bound(activation, 2, "max", INFINITY) + slack;
}

static Node *only_reader(const Value *value)
{
    Node *user = value ? value_only_user(value) : NULL;
    return user && user->graph == value->graph && value->uses->index == 0 ? user : NULL;
}

Node *value_quantizer(const Value *value)
{
    Node *user = only_reader(value);
    if (!user || node_is_quantize(user))
        return user;
    Node *next = only_reader(node_output(user, 0));
    return node_is_quantize(next) && saturation_replaces(next, user) ? next : NULL;
}

bool node_passes_encoding(const Node *node)
{
    return node_has_trait(node, OP_RESHAPES) || node_is(node, "Transpose") ||
           node_is(node, "MaxPool") || node_is(node, "Slice");
}

static const Node *dequantizer_before(const Value *value)
{
    for (size_t i = 0; i < LONGEST_CHAIN && value && node_passes_encoding(value->producer); i++)
        value = node_input(value->producer, 0);
    return value && node_is_dequantize(value->producer) ? value->producer : NULL;
}

static const Node *quantizer_after(const Value *value)
{
    for (size_t i = 0; i < LONGEST_CHAIN && node_passes_encoding(only_reader(value)); i++)
        value = node_output(only_reader(value), 0);
    return value_quantizer(value);
}

static bool has_quantizer_among_readers(const Value *value)
{
    FOR_EACH_USE(use, value)
        if (node_is_quantize(use->node))
            return true;
    return false;
}

bool value_seems_quantized(const Value *value)
{
    if (!value || value_quantizer(value))
        return false;
    const Node *reader = only_reader(value);
    return node_is(reader, "Relu") || node_is(reader, "Clip") || has_quantizer_among_readers(value);
}

bool node_parts_quantized_group(const Node *node)
{
    const Value *input = node_input(node, 0), *output = node_output(node, 0);
    if (!input || !output)
        return false;
    const Node *maker = input->producer;
    return dequantizer_before(input) || quantizer_after(output) ||
           has_quantizer_among_readers(output) ||
           (maker && node_is_weighted(maker) && dequantizer_before(node_input(maker, 0)));
}

/* Each reader gets a DQ of its own first, so all of them count. */
static bool has_one_reader(const Node *quantize)
{
    const Node *dequantize = only_reader(node_output(quantize, 0));
    const Value *result = node_is_dequantize(dequantize) ? node_output(dequantize, 0) : NULL;
    return result && result->use_count + result->output_count <= 1;
}

static ElementType type_at_run_time(const Node *conversion, const Target *target)
{
    ElementType type = conversion_type(conversion);
    const Value *integers = node_input(conversion, 0);
    const Node *quantize = node_is_quantize(conversion) ? conversion : NULL;
    if (!quantize && integers && node_is_quantize(integers->producer))
        quantize = integers->producer;
    if (type == ELEMENT_INT8 && target->prefers_unsigned && quantize && has_one_reader(quantize))
        return ELEMENT_UINT8;
    return type;
}

static bool is_other_width(const Node *conversion)
{
    ElementType type = conversion ? conversion_type(conversion) : ELEMENT_UNDEFINED;
    return type != ELEMENT_UNDEFINED && type != ELEMENT_UINT8 && type != ELEMENT_INT8;
}

static Fusion blocked(Obstacle obstacle, const Value *tensor)
{
    return (Fusion){.obstacle = obstacle, .tensor = tensor};
}

static Fusion check_types(const Node *node, const Node *input, const Node *weight,
                          const Node *output, const Target *target)
{
    ElementType read = type_at_run_time(input, target);
    ElementType written = output ? type_at_run_time(output, target) : read;
    if (target->prefers_unsigned && read == ELEMENT_INT8 &&
        (written != read || !node_is(node, "Gemm")))
        return blocked(UNFUSED_SHARED_INT8, value_before_rounding(node->inputs[0]));
    if (target->prefers_unsigned && written != read && written == ELEMENT_INT8)
        return blocked(UNFUSED_SHARED_INT8, node_output(node, 0));
    if (read != ELEMENT_UNDEFINED && written != read)
        return blocked(UNFUSED_MIXED_TYPES, node_output(node, 0));
    if (read == ELEMENT_INT8 && type_at_run_time(weight, target) == ELEMENT_UINT8)
        return blocked(UNFUSED_MIXED_TYPES, node->inputs[1]);
    return (Fusion){.obstacle = FUSED, .activation = read};
}

static Fusion kernel_fusion(const Node *node)
{
    const Tensor *zero_point = value_fixed_tensor(operand_encoding(node, 0).zero_point);
    return (Fusion){.obstacle = FUSED, .activation = zero_point ? zero_point->type : ELEMENT_UINT8};
}

Fusion node_fusion(const Node *node, const Target *target)
{
    if (kernel_of(node))
        return kernel_fusion(node);
    const Node *input = dequantizer_before(node_input(node, 0));
    const Node *weight = dequantizer_before(node_input(node, 1));
    const Node *output = quantizer_after(node_output(node, 0));
    if (!input && !weight)
        return blocked(UNFUSED_FLOAT_NODE, NULL);
    if (node_is(node, "ConvTranspose"))
        return blocked(UNFUSED_NO_KERNEL, NULL);
    if (!input)
        return blocked(UNFUSED_FLOAT_INPUT, node_input(node, 0));
    if (!weight)
        return blocked(UNFUSED_FLOAT_WEIGHT, node_input(node, 1));
    if (is_other_width(input) || is_other_width(weight) || is_other_width(output))
        return blocked(UNFUSED_WIDTH, NULL);
    if (!output && node_is(node, "Conv"))
        return blocked(UNFUSED_FLOAT_OUTPUT, node_output(node, 0));
    if (value_seems_quantized(node_output(node, 0)))
        return blocked(UNFUSED_PARTLY_QUANTIZED, node_output(node, 0));

    Fusion fusion = check_types(node, input, weight, output, target);
    const Value *bias = node_input(node, 2);
    if (fusion.obstacle != FUSED || !bias)
        return fusion;
    if (!node_is_dequantize(bias->producer) || conversion_type(bias->producer) != ELEMENT_INT32)
        return (Fusion){UNFUSED_FLOAT_BIAS, bias, fusion.activation};
    return node_float(node, "beta", 1) == 1 ? fusion : blocked(UNFUSED_BETA, NULL);
}

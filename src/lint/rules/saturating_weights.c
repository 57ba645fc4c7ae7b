#include <math.h>

#include "analysis/flow/quantized.h"
#include "ir/attribute.h"
#include "lint/rule.h"
#include "target/fusion.h"
#include "target/saturation.h"

static bool meets_unsigned_input(const Node *node, const Target *target)
{
    if (!target->fuses_qdq_groups)
        return kernel_of(node) || value_before_rounding(node->inputs[0]) != node->inputs[0];
    Fusion fusion = node_fusion(node, target);
    return (fusion.obstacle == FUSED || fusion.obstacle == UNFUSED_FLOAT_BIAS) &&
           fusion.activation == ELEMENT_UINT8;
}

/* Training leaves a float weight behind a Q and a DQ, which the runtime folds to these integers. */
static const Tensor *fold_trained_weight(Arena *arena, const Node *node)
{
    const Value *rounded = node_is_weighted(node) ? node_operand(node, 1) : NULL;
    const Tensor *reals = value_fixed_tensor(value_before_rounding(rounded));
    if (!rounded || !reals || !element_is_float(reals->type) ||
        !node_is_dequantize(rounded->producer))
        return NULL;
    const Node *quantize = rounded->producer->inputs[0]->producer;
    if (!node_is_quantize(quantize) || conversion_type(quantize) != ELEMENT_INT8)
        return NULL;
    const Tensor *scale = value_fixed_tensor(node_input(quantize, 1));
    const Tensor *zero = value_fixed_tensor(node_input(quantize, 2));
    if (!scale || scale->count == 0 || scale->rank > 1 || (zero && zero->count != scale->count))
        return NULL;
    int64_t axis = node_int(quantize, "axis", 1), rank = (int64_t)reals->rank;
    size_t run = 1;
    for (int64_t i = rank - 1; i >= 0 && i != axis && i - rank != axis; i--)
        run *= (size_t)reals->dims[i];
    Tensor *integers = tensor_new(arena, ELEMENT_INT8, reals->rank, reals->dims);
    for (size_t i = 0; integers && i < reals->count; i++) {
        size_t channel = i / run % scale->count;
        double level = nearbyint(tensor_real(reals, i) / tensor_real(scale, channel)) +
                       (zero ? tensor_real(zero, channel) : 0);
        tensor_set_real(integers, i, fmin(fmax(level, INT8_MIN), INT8_MAX));
    }
    return integers;
}

/* NULL when no pair can saturate. */
static Finding *find_saturation(int *worst, Lint *lint, const Node *node, const Target *target)
{
    const Tensor *weight = node_integer_weight(node);
    if (!weight)
        weight = fold_trained_weight(lint->scratch, node);
    WeightLayout layout;
    if (!weight || weight->type != ELEMENT_INT8 || !weight_layout(&layout, node, weight) ||
        !meets_unsigned_input(node, target))
        return NULL;
    if (weight_pairing(&layout, node, target) == PAIRS_OF_ANY) {
        *worst = weight_worst_of_any_pair(&layout, weight);
        if (*worst <= PAIR_LIMIT)
            return NULL;
        return lint_at_node(lint, node, "weights in %s can saturate, as any two may form a pair",
                            lint_node(lint, node));
    }
    Saturation saturation = weight_saturation(&layout, weight);
    *worst = saturation.worst;
    if (saturation.saturating == 0)
        return NULL;
    return lint_at_node(lint, node, "%zu of the %zu pairs of weights in %s can saturate",
                        saturation.saturating, saturation.pairs, lint_node(lint, node));
}

static void check_node(Lint *lint, const Node *node, const Target *target)
{
    int worst;
    Finding *finding = find_saturation(&worst, lint, node, target);
    if (!finding)
        return;
    finding->tensor = value_before_rounding(node_operand(node, 1));
    lint_detail(lint, finding, "the worst pair adds up to %d; up to %d is safe", worst, PAIR_LIMIT);
    finding->consequence = "On x86 without VNNI, large inputs then give wrong sums, so the model "
                           "is less accurate there than on other processors.";
    finding->help = "onnx-quant rounds the float model's weights so that no pair saturates. With "
                    "ONNX Runtime's quantizer, pass reduce_range=True. If the model will only run "
                    "with VNNI or on ARM, lint it with --target vnni or --target arm.";
}

static void check(Lint *lint)
{
    const Target *target = lint->target ? lint->target : target_of_model(lint->model);
    if (!lint->is_quantized || !target->saturates)
        return;
    FOR_EACH_NODE_DEEP(node, lint->model->graph)
        check_node(lint, node, target);
}

const Rule saturating_weights_rule = {
    .name = "saturating-weights",
    .severity = SEVERITY_WARNING,
    .summary = "int8 weights can overflow 16 bits on older x86",
    .detects = "Two neighbouring int8 weights of a node that gets an integer kernel add up to "
               "more than 128 in magnitude. Neighbours are taken in the order in which the kernel "
               "sums them: for a Conv, height, then width, then channel. On OpenVINO, any two may "
               "be neighbours in a Conv with an odd number of input channels. Float weights behind "
               "a Q and a DQ count as the integers that they become.\n\n"
               "Large weights of opposite sign, uint8 weights and depthwise convolutions are "
               "fine. The rule is silent for a target without the fault, whether --target names "
               "it or the model records it.",
    .harm = "Without VNNI, x86 adds two products of a uint8 and an int8 in 16 bits, and the sum "
            "saturates. The same model is then accurate on one machine and not on another.",
    .remedy = "Quantize the float model with onnx-quant, or with reduce_range=True, which gives "
              "up one bit of every weight.",
    .check = check,
};

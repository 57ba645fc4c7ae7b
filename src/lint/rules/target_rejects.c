#include "analysis/flow/quantized.h"
#include "analysis/flow/shield_mark.h"
#include "lint/rule.h"
#include "target/fusion.h"

/* A scale in float32 gives back its range only so well. */
static const double RANGE_SLACK = 0.99;

static void reject(Lint *lint, const Node *node, const char *what, const char *help)
{
    Finding *finding = lint_at_node(lint, node, "%s does not take %s, as in %s", lint->target->name,
                                    what, lint_node(lint, node));
    finding->consequence =
        "The model will fail to compile, or this part will run in float or on the CPU.";
    finding->help =
        help ? help
             : arena_printf(lint->arena, "Quantize the float model with onnx-quant --target %s.",
                            lint->target->name);
}

static void check_inputs(Lint *lint)
{
    const PortList *inputs = &lint->model->graph->inputs;
    for (size_t i = 0; i < inputs->count; i++) {
        const Value *input = inputs->items[i].value;
        int64_t dims[MAX_RANK];
        if (input->initializer || fact_static_shape(dims, fact_of(lint->facts, input)))
            continue;
        Finding *finding =
            lint_at_value(lint, input, "%s needs fixed sizes, and the input %s is %s",
                          lint->target->name, lint_name(lint, input), lint_shape(lint, input));
        finding->consequence = "Every node with a dynamic size will fall back to the CPU.";
        finding->help = "Fix the sizes with onnx-prune --input or --dim.";
    }
}

static void check_operator(Lint *lint, const Node *node)
{
    const Target *target = lint->target;
    const Kernel *kernel = kernel_of(node);
    if (target_rejects(target, REJECTS_CONTROL_FLOW) && node->subgraphs.count > 0 &&
        !node_is_shield(node))
        reject(lint, node, "control flow", "Cut it off with onnx-prune --to.");
    if (target_rejects(target, REJECTS_DYNAMIC_SHAPES) && node_has_trait(node, OP_DATA_DEPENDENT) &&
        fact_depends_on_data(fact_of(lint->facts, node_output(node, 0))))
        reject(lint, node, "sizes that depend on the data", "Cut it off with onnx-prune --to.");
    if (target_rejects(target, REJECTS_QOPERATOR) && kernel)
        reject(lint, node, "integer operators", NULL);
    if (target_rejects(target, REJECTS_DYNAMIC_ACTIVATIONS) &&
        node_is(node, "DynamicQuantizeLinear"))
        reject(lint, node, "dynamic activations", NULL);
}

static bool is_all_zero(const Tensor *tensor)
{
    for (size_t i = 0; tensor && i < tensor->count; i++)
        if (tensor_real(tensor, i) != 0)
            return false;
    return true;
}

/* A Q, or the DQ of a stored tensor. */
static void check_encoding(Lint *lint, const Node *node)
{
    const Target *target = lint->target;
    ElementType type = conversion_type(node);
    bool is_activation = node_is_quantize(node) && !value_fixed_tensor(node_input(node, 0));
    bool is_plain = element_is_integer(type) && element_bits(type) >= 8;
    Grid grid;
    if (type == ELEMENT_INT32) {
        if (target_rejects(target, REJECTS_INTEGER_BIAS))
            reject(lint, node, "an int32 bias", NULL);
    } else if (is_plain && !target_takes_activation(target, type) &&
               (is_activation || type != ELEMENT_INT8)) {
        reject(lint, node, arena_printf(lint->arena, "%s tensors", element_name(type)), NULL);
    } else if (target_rejects(target, REJECTS_ZERO_POINTS) &&
               !is_all_zero(value_fixed_tensor(node_input(node, 2)))) {
        reject(lint, node, "a zero point other than 0", NULL);
    } else if (is_activation && encoding_grid(&grid, output_encoding(node)) && grid.step > 0 &&
               grid.high - grid.low < target->least_range * RANGE_SLACK) {
        reject(lint, node, arena_printf(lint->arena, "a range below %g", target->least_range),
               NULL);
    }
}

static void check_one_scale(Lint *lint, const Node *node)
{
    const Value *weight = node_input(node, 1);
    if (!weight || !node_is_dequantize(weight->producer))
        return;
    const Tensor *scale = value_fixed_tensor(node_input(weight->producer, 1));
    if (scale && scale->count > 1)
        reject(
            lint, node,
            arena_printf(lint->arena, "a %s weight with a scale for each channel", node->op_type),
            NULL);
}

static void check(Lint *lint)
{
    if (!lint->target)
        return;
    if (target_rejects(lint->target, REJECTS_DYNAMIC_SHAPES))
        check_inputs(lint);
    FOR_EACH_NODE_DEEP(node, lint->model->graph) {
        check_operator(lint, node);
        if (node_is_quantize(node) ||
            (node_is_dequantize(node) && value_fixed_tensor(node_input(node, 0))))
            check_encoding(lint, node);
        if ((node_is(node, "MatMul") && target_rejects(lint->target, REJECTS_PER_CHANNEL_MATMUL)) ||
            (node_is(node, "ConvTranspose") &&
             target_rejects(lint->target, REJECTS_PER_CHANNEL_TRANSPOSED)))
            check_one_scale(lint, node);
    }
}

const Rule target_rejects_rule = {
    .name = "target-rejects",
    .severity = SEVERITY_WARNING,
    .needs_target = true,
    .summary = "the target will refuse part of the model",
    .detects = "Only with --target. The model has something that the target's documents rule out: "
               "a type of integer, a zero point, an int32 bias, integer operators, dynamic "
               "activations, dynamic sizes, control flow, a tiny range, or a MatMul or "
               "ConvTranspose with a scale "
               "for each channel.\n\n"
               "It does not know each vendor's list of operators.",
    .harm = "The vendor's compiler stops, runs the part in float, or hands it to the CPU.",
    .remedy = "Quantize the float model with onnx-quant --target. Fix sizes with onnx-prune "
              "--input, and cut off a tail with onnx-prune --to.",
    .check = check,
};

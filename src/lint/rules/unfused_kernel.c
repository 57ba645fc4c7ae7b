#include "analysis/flow/float_plan.h"
#include "analysis/flow/quantized.h"
#include "lint/rule.h"
#include "target/fusion.h"

static const struct {
    const char *reason, *help;
    bool is_mistake; /* rather than a trade of speed for accuracy */
} obstacles[] = {
    [UNFUSED_NO_KERNEL] = {.reason = "the runtime has none for its operator"},
    [UNFUSED_FLOAT_INPUT] = {.reason = "its input is not quantized"},
    [UNFUSED_FLOAT_WEIGHT] =
        {.reason = "its weight is not quantized",
         .help = "If the weight is hidden behind another node, run onnx-prune on the "
                 "float model before quantizing."},
    [UNFUSED_WIDTH] = {.reason = "the kernels take only 8-bit tensors"},
    [UNFUSED_FLOAT_OUTPUT] = {.reason = "its output is not quantized",
                              .help =
                                  "For the last layers of a head, this buys accuracy with speed."},
    [UNFUSED_PARTLY_QUANTIZED] =
        {.reason = "its output is quantized for only some readers, or passes a float Relu or Clip",
         .help = "Quantize it for all readers, or put a Sum of one input after the node."},
    [UNFUSED_SHARED_INT8] =
        {.reason = "it reads or writes an int8 tensor that has several readers",
         .help = "Quantize activations as uint8: activation_type=QuantType.QUInt8, "
                 "or onnx-quant's default. If the model is meant for ARM, lint it with "
                 "--target arm.",
         .is_mistake = true},
    [UNFUSED_MIXED_TYPES] = {.reason = "no kernel takes its mix of int8 and uint8",
                             .help = "Give its input and output one type, and use int8 weights.",
                             .is_mistake = true},
    [UNFUSED_FLOAT_BIAS] = {.reason = "its bias is not int32",
                            .help = "ONNX Runtime 1.26 quantizes the bias itself; 1.18 does not."},
    [UNFUSED_BETA] = {.reason = "its beta is not 1",
                      .help = "Run onnx-prune on the float model before quantizing.",
                      .is_mistake = true},
};

static void report(Lint *lint, const Node *node, Fusion fusion)
{
    Finding *finding = lint_at_node(lint, node, "%s gets no integer kernel: %s",
                                    lint_node(lint, node), obstacles[fusion.obstacle].reason);
    finding->tensor = fusion.tensor;
    /* onnx-quant makes none of these mistakes unless it is told to. */
    bool is_chosen = !lint->target && model_metadata(lint->model, TARGET_METADATA_KEY);
    if (is_chosen || !obstacles[fusion.obstacle].is_mistake)
        finding->severity = SEVERITY_NOTE;
    finding->consequence = "ONNX Runtime converts its operands back to float on every run, which "
                           "is slower than the float model.";
    finding->help = obstacles[fusion.obstacle].help;
}

static void check(Lint *lint)
{
    const Target *target = lint->target ? lint->target : target_of_model(lint->model);
    if (!lint->is_quantized || !target->fuses_qdq_groups)
        return;
    const FloatPlan *plan = float_plan_new(lint->arena, lint->model, lint->facts);
    FOR_EACH_NODE_DEEP(node, lint->model->graph) {
        if (!plan || !node_is_weighted(node))
            continue;
        Fusion fusion = node_fusion(node, target);
        if (fusion.obstacle == FUSED || fusion.obstacle == UNFUSED_FLOAT_NODE)
            continue;
        /* A node that is meant to be float may well read what an integer one wrote. */
        bool is_meant = !float_plan_is_learned(plan, node) || !float_plan_allows(plan, node);
        if (!is_meant ||
            (fusion.obstacle != UNFUSED_FLOAT_INPUT && fusion.obstacle != UNFUSED_FLOAT_WEIGHT))
            report(lint, node, fusion);
    }
}

const Rule unfused_kernel_rule = {
    .name = "unfused-kernel",
    .severity = SEVERITY_WARNING,
    .summary = "a quantized layer will run in float",
    .detects = "A Conv, ConvTranspose, Gemm or MatMul has a quantized operand, but ONNX Runtime's "
               "CPU provider will not fuse it with its QuantizeLinear and DequantizeLinear nodes. "
               "The finding says what is in the way.\n\n"
               "It is a note where the cause may be a choice, such as a float output or 16-bit "
               "activations. A layer left wholly in float is not reported. The rule judges for "
               "x86, unless --target names another target or the model records one.",
    .harm = "The layer runs in float and pays for the conversions too. ONNX Runtime's quantizer "
            "writes int8 activations by default, and on x86 that leaves every Conv before a SiLU "
            "unfused, because its output has two readers.",
    .remedy = "Quantize again with uint8 activations, as onnx-quant does for x86.",
    .check = check,
};

#include "analysis/flow/float_plan.h"
#include "analysis/flow/quantized.h"
#include "lint/rule.h"
#include "target/targets.h"

static bool is_dequantized(const Value *value)
{
    return value && node_is_dequantize(value->producer);
}

/* Whether the model itself asks for the node in integers. */
static bool is_marked_integer(const Node *node)
{
    if (kernel_of(node))
        return true;
    if (node_is_weighted(node))
        return is_dequantized(node_input(node, 0)) && is_dequantized(node_input(node, 1));
    const Value *output = node_output(node, 0);
    return is_dequantized(node_input(node, 0)) && output &&
           node_is_quantize(value_only_user(output));
}

static bool computes_in_float(const FloatPlan *plan, const Node *node)
{
    return float_plan_is_activation(plan, node_output(node, 0)) && !node_is_conversion(node) &&
           !is_marked_integer(node);
}

static const char *consequence_for(const Target *target)
{
    return target->runs_float_on_cpu ? "Float nodes leave the accelerator and run on the CPU."
                                     : NULL;
}

static void report_reason(Lint *lint, const FloatPlan *plan, FloatReason reason)
{
    const Node *first = NULL;
    size_t count = 0;
    FOR_EACH_NODE_DEEP(node, lint->model->graph) {
        if (float_plan_verdict(plan, node).reason != reason || !computes_in_float(plan, node))
            continue;
        first = first ? first : node;
        count++;
    }
    if (count == 0)
        return;
    const char *others = count > 1 ? arena_printf(lint->arena, ", like %zu more", count - 1) : "";
    Finding *finding =
        lint_at_node(lint, first, "on %s, %s runs in float%s: it %s", lint->target->name,
                     lint_node(lint, first), others, float_reason_text(reason));
    finding->consequence = consequence_for(lint->target);
}

static void check(Lint *lint)
{
    if (!lint->target)
        return;
    const FloatPlan *plan = float_plan_new(lint->arena, lint->model, lint->facts);
    if (!plan)
        return;
    for (FloatReason reason = MAY_BE_INTEGER + 1; reason < FLOAT_NO_ACTIVATION; reason++)
        report_reason(lint, plan, reason);
    FOR_EACH_NODE_DEEP(node, lint->model->graph) {
        if (!lint->is_quantized || !float_plan_is_learned(plan, node) ||
            !float_plan_allows(plan, node) || is_marked_integer(node))
            continue;
        Finding *finding =
            lint_at_node(lint, node, "on %s, %s runs in float: its operands are not all quantized",
                         lint->target->name, lint_node(lint, node));
        finding->consequence = consequence_for(lint->target);
    }
}

const Rule target_float_rule = {
    .name = "target-float",
    .severity = SEVERITY_NOTE,
    .needs_target = true,
    .summary = "what the target will run in float",
    .detects = "Only with --target. For each reason to stay float, such as being part of the "
               "decode, one finding counts the nodes. For a float model, they are those that "
               "onnx-quant will keep in float. For a quantized one, each learned layer that was "
               "left in float is listed too.",
    .harm = "Little on a CPU or a GPU. An NPU that runs only integers hands these nodes to the "
            "CPU, and each crossing costs time.",
    .remedy = "A float decode is the price of keeping the scores. To run it in your own code "
              "instead, cut it off with onnx-prune --to.",
    .check = check,
};

#include "analysis/values/extremes.h"
#include "lint/rule.h"

static void report(Lint *lint, const Node *node, Extreme extreme)
{
    Finding *finding =
        lint_at_value(lint, node->outputs[0], "%s puts %g, from %s, among activations",
                      lint_node(lint, node), extreme.number, lint_name(lint, extreme.source));
    finding->consequence =
        "That number sets the tensor's scale, and all ordinary values round to 0. ONNX "
        "Runtime 1.17, 1.18 and 1.26 report no error.";
    finding->help = "onnx-quant keeps masks in float. For another quantizer, shield them first:";
    lint_suggest_quant(lint, finding, NULL);
    lint_fix(lint, finding, &shield_fix);
    lint_label(lint, finding, extreme.source,
               arena_printf(lint->arena, "holds %g", extreme.number));
    lint_blame_ancestors(lint, finding, node->outputs[0]);
}

static void check(Lint *lint)
{
    if (lint->is_quantized)
        return;
    const Extreme *extremes = extremes_find(lint->scratch, lint->model, lint->facts, lint->weights);
    FOR_EACH_NODE_DEEP(node, lint->model->graph) {
        const Value *output = node_output(node, 0);
        if (!extremes || !output || extremes[output->id].entry != node)
            continue;
        /* This is how reduce-over-empty is cured. */
        bool is_guard =
            node_is(node, "Pad") && node_has_trait(value_only_user(output), OP_NEEDS_ELEMENTS);
        if (!is_guard && lint_awaits_quantizer(lint, node))
            report(lint, node, extremes[output->id]);
    }
}

const Rule extreme_constant_rule = {
    .name = "extreme-constant",
    .severity = SEVERITY_WARNING,
    .summary = "a mask or fill value would set a scale",
    .detects = "A constant that is infinite, at most -10000 or at least a million, at the node "
               "where it first enters a computed float tensor: by Add, Mul, Where, Pad, Concat "
               "or the like. On the way into a Softmax, 1000 of either sign is enough. A limit of "
               "Clip, a divisor or the operand of a comparison never "
               "becomes an element, and does not count.",
    .harm = "Attention masks add minus infinity, or the lowest float, before a Softmax. A "
            "quantizer stretches the scale to hold it, every real score rounds to the same "
            "level, and the output is noise. There is no error; ONNX Runtime 1.26 even "
            "writes a scale of infinity.",
    .remedy = "The masked tensor must stay float up to the Softmax. onnx-quant sees to that, "
              "and onnx-prune --shield does for ONNX Runtime's quantizer. A milder mask, such "
              "as -30, only lessens the harm.",
    .check = check,
};

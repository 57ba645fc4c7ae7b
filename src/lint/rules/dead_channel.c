#include "analysis/weights/channels.h"
#include "lint/rule.h"

static void check(Lint *lint)
{
    FOR_EACH_NODE_DEEP(node, lint->model->graph) {
        if (!lint_awaits_quantizer(lint, node))
            continue;
        DeadChannels dead = dead_channels_find(lint->weights, node);
        if (dead.count == 0)
            continue;
        Finding *finding =
            lint_at_node(lint, node, "%s has %zu channel%s whose bias would overflow int32",
                         lint_node(lint, node), dead.count, plural(dead.count));
        finding->tensor = node->inputs[1];
        lint_detail(lint, finding, "channel %zu has weights of at most %.2g and a bias of %.3g",
                    dead.worst, dead.peak, dead.bias);
        finding->consequence =
            "With per-channel scales, ONNX Runtime 1.17 and 1.18 lose that bias and report "
            "no error.";
        finding->help =
            "ONNX Runtime 1.26 raises the scale until the bias fits, as onnx-quant does:";
        lint_suggest_quant(lint, finding, NULL);
    }
}

const Rule dead_channel_rule = {
    .name = "dead-channel",
    .severity = SEVERITY_WARNING,
    .summary = "a bias would overflow int32",
    .detects = "An output channel whose bias is some 66,000 times its largest weight, or more. "
               "That is where int32 ends for an input that runs from 0 to 1. A channel of "
               "exact zeros is fine, and so is a weak one with a small bias.",
    .harm = "The bias is stored at the input's scale times the weight's. Weight decay "
            "leaves some channels with weights near 0, so their scale is tiny and the bias "
            "does not fit. In ONNX Runtime 1.17 and 1.18 the channel then gives a wrong "
            "constant, with no error.",
    .remedy = "Use onnx-quant or ONNX Runtime 1.26, which raise the channel's scale, or "
              "quantize per tensor.",
    .check = check,
};

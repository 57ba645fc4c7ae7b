#include "analysis/weights/channels.h"
#include "lint/rule.h"

static void check(Lint *lint)
{
    FOR_EACH_NODE_DEEP(node, lint->model->graph) {
        UnevenChannels uneven;
        if (!lint_awaits_quantizer(lint, node) ||
            !uneven_channels_find(&uneven, lint->scratch, lint->weights, node))
            continue;
        /* The normalization has a gain for each channel, so the weights alone say nothing. */
        const Value *output = node_output(node, 0);
        if (output && node_is(value_only_user(output), "BatchNormalization"))
            continue;
        Finding *finding = lint_at_node(lint, node, "the channels of %s differ %.0f-fold in gain",
                                        lint_node(lint, node), uneven.high / uneven.low);
        finding->tensor = node->inputs[1];
        lint_detail(lint, finding,
                    "channel %zu reaches %.3g, channel %zu only %.3g; %zu of %zu are weak",
                    uneven.strongest, uneven.high, uneven.weakest, uneven.low, uneven.weak_count,
                    uneven.channel_count);
        finding->consequence =
            "The output has one scale, so the weak channels round to 0, also with "
            "per-channel weights. ONNX Runtime 1.17, 1.18 and 1.26 report no error.";
        finding->help = "onnx-quant evens out the gains where it can, and measures the result:";
        lint_suggest_quant(lint, finding, NULL);
    }
}

const Rule uneven_channels_rule = {
    .name = "uneven-channels",
    .severity = SEVERITY_WARNING,
    .summary = "the channels of a layer differ wildly in gain",
    .detects = "A weighted node in which at least a fifth of the output channels have weights "
               "100 times smaller than the strongest channel's. One that is 50 times smaller is "
               "enough when the next layer amplifies it again. Channels that are as good as "
               "zero do not count, nor does a node that BatchNormalization follows.",
    .harm = "Per-channel scales rescue the weights but not the output, which has one scale. "
            "The weak channels keep two or three levels. When the next layer amplifies them "
            "again, as is common after depthwise convolutions, the result is noise.",
    .remedy = "Move the gains into the next layer, which is known as cross-layer "
              "equalization, or keep the node in float. onnx-quant does this.",
    .check = check,
};

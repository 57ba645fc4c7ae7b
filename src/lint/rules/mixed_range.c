#include "analysis/values/mixed.h"
#include "base/printable.h"
#include "lint/rule.h"

enum { MOST_LISTED_INPUTS = 8 };

/* Bounds that were not proven are loose, so they are given only as an order of magnitude. */
static const char *describe(Lint *lint, Interval interval)
{
    Text text = {0};
    if (interval.certainty == CERTAINTY_PROVEN)
        text_append_interval(&text, interval);
    else if (interval_span(interval) >= UINT8_MAX)
        text_append(&text, "hundreds wide or more");
    else
        text_printf(&text, "up to about %.0f wide", interval_span(interval));
    return text_finish(&text, lint->arena);
}

static void list_inputs(Lint *lint, Finding *finding, const Node *node)
{
    for (size_t i = 0; i < node->input_count && finding->details.count < MOST_LISTED_INPUTS; i++) {
        const Value *input = node->inputs[i];
        if (!input || !element_is_float(fact_of(lint->facts, input)->element))
            continue;
        const char *range = describe(lint, range_of(lint_ranges(lint), input)->whole);
        lint_detail(lint, finding, "input %zu\t%s\t%s\t%s", i, printable(lint->arena, input->name),
                    lint_shape(lint, input), range);
        lint_label(lint, finding, input, range);
    }
}

static void report(Lint *lint, const Node *node, Mixture mixture)
{
    Interval narrow = mixture.narrow->interval;
    bool has_scores = narrow.low == 0 && narrow.high == 1;
    Finding *finding = lint_at_value(lint, node->outputs[0], "%s %s %s", lint_node(lint, node),
                                     node_has_trait(node, OP_ELEMENTWISE) ? "mixes" : "joins",
                                     has_scores ? "large values, such as boxes, with scores"
                                                : "large values with small ones");
    list_inputs(lint, finding, node);
    finding->consequence =
        has_scores
            ? "One 8-bit scale must cover both, so the scores keep a few levels at best. With "
              "a scale above 2 they all round to 0: the quantizer reports no error, and "
              "nothing is detected (ONNX Runtime 1.17, 1.18, 1.26)."
            : "One 8-bit scale must cover both, so the small values keep a few levels at "
              "best, and may all round to 0. The quantizer reports no error.";
    finding->help = "onnx-quant keeps this part in float. For another quantizer, shield it first:";
    lint_suggest_quant(lint, finding, NULL);
    lint_fix(lint, finding, &shield_fix);
    lint_blame_ancestors(lint, finding, mixture.narrow->source);
    lint_blame_ancestors(lint, finding, mixture.wide->source);
    if (finding->path.count == 0)
        lint_blame_ancestors(lint, finding, node->outputs[0]);
}

static void check(Lint *lint)
{
    if (lint->is_quantized)
        return;
    FOR_EACH_NODE_DEEP(node, lint->model->graph) {
        Mixture mixture;
        if (node_mixes_ranges(&mixture, lint_ranges(lint), node) &&
            !element_is_integer(fact_of(lint->facts, node->outputs[0])->element) &&
            lint_awaits_quantizer(lint, node))
            report(lint, node, mixture);
    }
}

const Rule mixed_range_rule = {
    .name = "mixed-range",
    .severity = SEVERITY_WARNING,
    .summary = "one tensor holds parts of very different size",
    .detects = "A tensor with one part that is proven small, such as the output of a Sigmoid, "
               "and another at least 32 times as wide. The ranges follow from constants and "
               "dataflow, with a free image size taken as 640. The tensor may be made by "
               "Concat, by an assignment to a slice, or by scaling each slice differently.\n\n"
               "Boxes that are normalized to the image do not count, and neither do small "
               "parts that are constant.",
    .harm = "A quantized tensor has one scale. When a YOLO head joins boxes of up to 640 "
            "pixels with scores from 0 to 1, that scale is about 2.5, and every "
            "score rounds to 0. The quantizer succeeds, the model runs, and its mAP is "
            "zero.",
    .remedy = "onnx-quant leaves the decoding after the last learned layers in float. For "
              "ONNX Runtime's quantizer, onnx-prune --shield hides that part from it, and "
              "onnx-prune --exclusions lists its nodes. Exporting boxes and scores as two "
              "outputs also works.",
    .check = check,
};

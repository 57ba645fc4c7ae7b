#include "analysis/flow/shield_mark.h"
#include "lint/rule.h"

static const Node *first_quantizable_reader(Lint *lint, const Value *value)
{
    FOR_EACH_USE(use, value)
        if (lint_awaits_quantizer(lint, use->node))
            return use->node;
    return NULL;
}

static bool is_activation(const Value *value)
{
    if (!value->producer)
        return !value->initializer;
    return !node_is_shield(value->producer) && !node_is_shielded(value->producer);
}

static void examine(Lint *lint, const Value *value)
{
    const Fact *fact = fact_of(lint->facts, value);
    if (!fact->has_rank || fact->rank > 0 || !element_is_float(fact->element))
        return;
    const Node *reader = first_quantizable_reader(lint, value);
    if (!reader && value_is_output(value) && value->producer &&
        lint_awaits_quantizer(lint, value->producer))
        reader = value->producer;
    if (!reader || !is_activation(value))
        return;

    Finding *finding = lint_at_value(lint, value, "%s is a 0-d float that would be calibrated",
                                     lint_name(lint, value));
    finding->consequence =
        "Percentile and entropy calibration in ONNX Runtime 1.17 stop with \"TypeError: "
        "iteration over a 0-d array\".";
    lint_label(lint, finding, value, "0-d");
    lint_blame(lint, finding, reader);
    const Fix *fix = lint_folding_fix(lint, value);
    if (fix) {
        lint_fix(lint, finding, fix);
        return;
    }
    /* Arithmetic on sizes lies away from the layers that are quantized. */
    if (fact->ratios)
        finding->severity = SEVERITY_NOTE;
    finding->help = "Calibrate with MinMax or a later ONNX Runtime, or use onnx-quant:";
    lint_suggest_quant(lint, finding, NULL);
}

static void check(Lint *lint)
{
    const Graph *graph = lint->model->graph;
    for (size_t i = 0; i < graph->inputs.count; i++)
        examine(lint, graph->inputs.items[i].value);
    FOR_EACH_NODE_DEEP(node, graph)
        for (size_t i = 0; i < node->output_count; i++)
            examine(lint, node->outputs[i]);
}

const Rule scalar_tensor_rule = {
    .name = "scalar-tensor",
    .severity = SEVERITY_WARNING,
    .summary = "a 0-d float would be calibrated",
    .detects = "A float tensor of rank 0 that a node reads or the model returns, and that is not "
               "an initializer: a "
               "Constant's output, a computed value or an input of the model. Integer scalars, "
               "such as the index of a Gather, are fine. One that is computed from sizes alone "
               "is only a note.",
    .harm = "ONNX Runtime's quantizer measures it like any activation. In 1.17, the "
            "calibrators that collect histograms stop with \"TypeError: iteration over a 0-d "
            "array\".",
    .remedy = "onnx-prune turns a constant scalar into an initializer. For a computed one, "
              "calibrate with MinMax, use ONNX Runtime 1.18 or later, or use onnx-quant.",
    .check = check,
};

#include "analysis/flow/quantized.h"
#include "lint/rule.h"

typedef struct {
    size_t weighted, integer_weights;
    bool has_kernels, has_dynamic;
} Census;

static Census take_census(const Model *model)
{
    Census census = {0};
    FOR_EACH_NODE_DEEP(node, model->graph) {
        census.weighted += node_is_weighted(node);
        census.integer_weights += node_integer_weight(node) != NULL;
        census.has_kernels |= kernel_of(node) != NULL;
        census.has_dynamic |= node_is(node, "DynamicQuantizeLinear");
    }
    return census;
}

static void check(Lint *lint)
{
    if (!lint->is_quantized)
        return;
    Census census = take_census(lint->model);
    const char *form = census.has_kernels ? "in QOperator form" : "in QDQ form";
    Finding *finding = lint_at_graph(lint, lint->model->graph, "the model is quantized, %s",
                                     census.has_dynamic ? "with dynamic activations" : form);
    if (census.weighted > 0)
        lint_detail(lint, finding, "integer weights in %zu of %zu weighted node%s",
                    census.integer_weights, census.weighted, plural(census.weighted));
    finding->consequence = "Quantizing it again would round what is already rounded.";
}

const Rule already_quantized_rule = {
    .name = "already-quantized",
    .severity = SEVERITY_NOTE,
    .summary = "the model is quantized already",
    .detects = "The model has QuantizeLinear, DequantizeLinear or an integer operator such as "
               "QLinearConv. The finding gives the form, and how many weighted nodes store "
               "integers.",
    .harm = "None in itself. ONNX Runtime 1.17 and 1.18, asked to quantize such a model, round "
            "its weights a second time without a word.",
    .remedy = "Start again from the float model. The rules crushed-range, "
              "quantized-shape-operand, bad-scale, saturating-weights and unfused-kernel say "
              "why a quantized model is wrong or slow.",
    .check = check,
};

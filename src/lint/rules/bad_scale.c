#include <math.h>

#include "analysis/flow/quantized.h"
#include "ir/attribute.h"
#include "lint/rule.h"

static const double BIAS_TOLERANCE = 0.01;

static bool is_scale(const Node *node, size_t index)
{
    if (node_is_conversion(node))
        return index == 1;
    const Kernel *kernel = kernel_of(node);
    return kernel && (kernel_role(kernel, index) == 's' || kernel_role(kernel, index) == 'S');
}

static void check_scale(Lint *lint, const Node *node, const Value *value)
{
    const Tensor *scale = value_fixed_tensor(value);
    size_t bad = 0;
    double example = 0;
    for (size_t i = scale ? scale->count : 0; i-- > 0;) {
        double number = tensor_real(scale, i);
        if (!(number > 0 && isfinite(number))) {
            bad++;
            example = number;
        }
    }
    if (bad == 0)
        return;
    Finding *finding =
        lint_at_node(lint, node, "%s has a scale of %g", lint_node(lint, node), example);
    finding->tensor = value;
    if (scale->count > 1)
        lint_detail(lint, finding, "%zu of the %zu scales in %s", bad, scale->count,
                    lint_name(lint, value));
    finding->consequence = example < 0 && isfinite(example)
                               ? "Integer kernels and vendors' compilers assume a positive scale."
                               : "Whatever it encodes becomes 0 or NaN, with no error.";
    finding->help = "Run onnx-lint on the float model: an infinite mask, a NaN or a dead channel "
                    "is the usual cause. Then quantize it again.";
}

static const Tensor *scale_behind(const Value *value)
{
    if (!value || !node_is_dequantize(value->producer))
        return NULL;
    return value_fixed_tensor(node_input(value->producer, 1));
}

/* A fused kernel ignores the bias's own scale, and takes it to be that of the sum. */
static void check_bias(Lint *lint, const Node *node)
{
    const Tensor *input = scale_behind(node_input(node, 0));
    const Tensor *weight = scale_behind(node_input(node, 1));
    const Tensor *bias = scale_behind(node_input(node, 2));
    if (!input || !weight || !bias || input->count != 1 || weight->count == 0 || bias->count == 0 ||
        fact_of(lint->facts, node_input(node->inputs[2]->producer, 0))->element != ELEMENT_INT32)
        return;
    for (size_t i = 0; i < MAX(weight->count, bias->count); i++) {
        double wanted = node_float(node, "alpha", 1) * tensor_real(input, 0) *
                        tensor_real(weight, i % weight->count);
        double found = tensor_real(bias, i % bias->count);
        if (!(fabs(found - wanted) > BIAS_TOLERANCE * fabs(wanted)))
            continue;
        Finding *finding = lint_at_node(lint, node, "the bias of %s has a scale of %.4g, not %.4g",
                                        lint_node(lint, node), found, wanted);
        finding->tensor = node->inputs[2];
        finding->consequence = "A fused kernel takes a bias to have the input's scale times the "
                               "weight's, so the result is right only with optimizations off.";
        finding->help = "The usual causes are a bias that two nodes share and a Gemm's alpha. Run "
                        "onnx-prune on the float model, then quantize it again.";
        return;
    }
}

static void check(Lint *lint)
{
    if (!lint->is_quantized)
        return;
    bool *is_checked = ARENA_ARRAY(lint->arena, bool, lint->model->values.count);
    if (!is_checked)
        return;
    FOR_EACH_NODE_DEEP(node, lint->model->graph) {
        for (size_t i = 0; i < node->input_count; i++) {
            if (!node->inputs[i] || !is_scale(node, i) || is_checked[node->inputs[i]->id])
                continue;
            is_checked[node->inputs[i]->id] = true;
            check_scale(lint, node, node->inputs[i]);
        }
        if (node_is(node, "Conv") || node_is(node, "Gemm"))
            check_bias(lint, node);
    }
}

const Rule bad_scale_rule = {
    .name = "bad-scale",
    .severity = SEVERITY_WARNING,
    .summary = "a scale is zero, negative, infinite or mismatched",
    .detects = "A stored scale of a QuantizeLinear, a DequantizeLinear or an integer operator is "
               "not a positive, finite number. It also fires when the int32 bias of a Conv or "
               "Gemm has a scale other than the input's times the weight's. A tiny positive scale "
               "is fine.",
    .harm = "The tensor becomes 0 or NaN, or the bias is multiplied by the wrong number, and no "
            "error is raised. ONNX Runtime 1.26 writes an infinite scale for a mask of minus "
            "infinity.",
    .remedy = "What the scale stood for is lost. Repair the float model and quantize it again.",
    .check = check,
};

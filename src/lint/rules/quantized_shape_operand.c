#include <math.h>

#include "analysis/flow/quantized.h"
#include "analysis/flow/shape_operands.h"
#include "lint/rule.h"

enum { MOST_SHOWN = 8 };

static const Tensor *stored_integers(const Node *node)
{
    return node_is_dequantize(node) ? value_fixed_tensor(node_input(node, 0)) : NULL;
}

static void show_numbers(Lint *lint, Finding *finding, const Node *node)
{
    Grid grid;
    const Tensor *integers = stored_integers(node);
    const Tensor *reals = node_is_quantize(node) ? value_fixed_tensor(node_input(node, 0)) : NULL;
    const Tensor *shown = integers ? integers : reals;
    if (!encoding_grid(&grid, integers ? operand_encoding(node, 0) : output_encoding(node)))
        return;
    if (!shown || shown->count == 0 || shown->count > MOST_SHOWN) {
        lint_detail(lint, finding, "it is rounded to a multiple of %.4g", grid.step);
        return;
    }
    Text text = {0};
    for (size_t i = 0; i < shown->count; i++) {
        double number = tensor_real(shown, i);
        double level = integers ? number - (double)grid.zero_point : rint(number / grid.step);
        text_printf(&text, "%s%.4g", i ? ", " : "", level * grid.step);
    }
    lint_detail(lint, finding, "it arrives as %s", text_finish(&text, lint->arena));
}

static void check(Lint *lint)
{
    if (!lint->is_quantized)
        return;
    const Node *const *deciders = shape_operands_find(lint->arena, lint->model);
    bool *is_reported = ARENA_ARRAY(lint->arena, bool, lint->model->nodes.count);
    if (!deciders || !is_reported)
        return;
    FOR_EACH_NODE_DEEP(node, lint->model->graph) {
        const Value *output = node_output(node, 0);
        const Node *shaped = output ? deciders[output->id] : NULL;
        bool rounds = stored_integers(node) || output_encoding(node).scale;
        if (!shaped || !rounds || node_is_weighted(node) || is_reported[shaped->id])
            continue;
        is_reported[shaped->id] = true;
        Finding *finding =
            lint_at_node(lint, node, "%s rounds a value that decides the shape of %s",
                         lint_node(lint, node), lint_node(lint, shaped));
        finding->tensor = output;
        show_numbers(lint, finding, node);
        lint_blame(lint, finding, shaped);
        finding->consequence =
            "A size that is rounded down comes out one short. The model loads, and then gives a "
            "wrong shape or stops with \"Non concat axis dimensions must match\".";
        lint_fix(lint, finding, &rescue_fix);
    }
}

const Rule quantized_shape_operand_rule = {
    .name = "quantized-shape-operand",
    .severity = SEVERITY_WARNING,
    .summary = "a value that decides a shape has been rounded",
    .detects = "A value passes through QuantizeLinear, or is stored as integers, on its way to an "
               "operand such as the scales of a Resize. Quantized data beside float scales is "
               "fine, and so is taking the Shape of a quantized tensor.",
    .harm = "In 8 bits the scales 1 and 2 become 1.004 and 1.992, so a Resize of 40 rows gives "
            "79. ONNX Runtime 1.18 and 1.26 write such models for QNN when the scales come from "
            "a Constant node.",
    .remedy = "onnx-prune --rescue takes the rounding out. Running onnx-prune on the float model "
              "before quantizing prevents it.",
    .check = check,
};

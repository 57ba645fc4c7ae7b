#include "analysis/flow/shape_operands.h"
#include "analysis/flow/shield_mark.h"
#include "lint/rule.h"

/* The end of a float computation: the operand itself, or what is cast to an integer for it. */
static bool is_last_float(const Lint *lint, const Node *const *deciders, const Value *value)
{
    FOR_EACH_USE(use, value) {
        const Value *next = node_output(use->node, 0);
        if (use->node == deciders[value->id] && node_input_decides_shape(use->node, use->index))
            return true;
        if (next && deciders[next->id] && element_is_integer(fact_of(lint->facts, next)->element) &&
            !node_has_trait(use->node, OP_READS_SHAPE))
            return true;
    }
    return false;
}

static void report(Lint *lint, const Value *value, const Node *decider)
{
    Finding *finding =
        lint_at_node(lint, decider, "%s takes its shape from %s, a float node output",
                     lint_node(lint, decider), lint_name(lint, value));
    finding->tensor = value;
    finding->consequence =
        "A quantizer can round it, so that 2 becomes 1.99 and a size comes out one "
        "short. The model then has a wrong shape, or stops with \"Non concat axis "
        "dimensions must match\" (ONNX Runtime 1.18, 1.26).";
    lint_label(lint, finding, value, "must stay exact");
    lint_blame_ancestors(lint, finding, value);
    const Fix *fix = lint_folding_fix(lint, value);
    if (!fix) {
        finding->help = "onnx-quant keeps it exact. For another quantizer, shield it first:";
        lint_suggest_quant(lint, finding, NULL);
    }
    lint_fix(lint, finding, fix ? fix : &shield_fix);
}

static void check(Lint *lint)
{
    const Node *const *deciders = shape_operands_find(lint->scratch, lint->model);
    for (size_t id = 0; deciders && id < lint->model->values.count; id++) {
        const Value *value = lint->model->values.items[id];
        const Fact *fact = fact_of(lint->facts, value);
        if (deciders[id] && value->producer && !node_is_shield(value->producer) &&
            element_is_float(fact->element) && fact_is_empty(fact) != ANSWER_YES &&
            is_last_float(lint, deciders, value) && lint_awaits_quantizer(lint, value->producer))
            report(lint, value, deciders[id]);
    }
}

const Rule float_shape_operand_rule = {
    .name = "float-shape-operand",
    .severity = SEVERITY_WARNING,
    .summary = "a float that decides a shape could be rounded",
    .detects = "A float tensor that a node computes, or that a Constant node holds, whose "
               "contents decide a shape: the scales of a Resize, the limit of a Range, or a "
               "size on its way to a Cast. An initializer is fine, because quantizers leave it "
               "alone, and so is an empty placeholder.",
    .harm = "A quantizer takes every float node output for an activation. Rounded to 8 "
            "bits, the scales 1 and 2 become 1.004 and 1.992, and an 8 by 8 picture comes "
            "out 7 by 7. With the QNN settings of ONNX Runtime 1.18 and 1.26 the model "
            "loads, and then stops with \"Non concat axis dimensions must match\". Without a "
            "Concat there is no error, only an output of the wrong shape.",
    .remedy = "onnx-prune stores the value as an initializer when it is constant. When it "
              "depends on the input's size, fix that size with onnx-prune --input, or use "
              "onnx-prune --shield. onnx-quant never rounds such a value.",
    .check = check,
};

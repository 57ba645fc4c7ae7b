#include "analysis/values/emptiness.h"
#include "lint/rule.h"

static const Fix drop = {"empty-concat-inputs", true, "remove the input", NULL};

static void report(Lint *lint, const Node *node, size_t index)
{
    const Value *input = node->inputs[index];
    Finding *finding =
        lint_at_node(lint, node, "input %zu of %s, %s %s, never has elements", index,
                     lint_node(lint, node), lint_name(lint, input), lint_shape(lint, input));
    finding->tensor = input;
    if (!element_is_float(fact_of(lint->facts, input)->element))
        finding->severity = SEVERITY_NOTE;
    else if (input->producer)
        finding->consequence =
            "It has no range, and the calibrator of ONNX Runtime 1.17 and 1.18 stops with "
            "\"RUNTIME_EXCEPTION : Non-zero status code returned while running ReduceMax "
            "node\".";
    else
        finding->consequence = "It adds nothing, and a quantizer finds no range for it.";
    lint_label(lint, finding, input, "always empty");
    lint_blame(lint, finding, input->producer);
    if (concat_input_is_needless(lint->facts, node, index))
        lint_fix(lint, finding, &drop);
    else
        finding->help = "The result is empty too. Remove the cause from the source.";
}

static void check(Lint *lint)
{
    FOR_EACH_NODE_DEEP(node, lint->model->graph)
        for (size_t i = 0; i < node->input_count; i++)
            if (concat_input_is_empty(lint->facts, node, i))
                report(lint, node, i);
}

const Rule empty_concat_input_rule = {
    .name = "empty-concat-input",
    .severity = SEVERITY_WARNING,
    .summary = "an input of a Concat never has elements",
    .detects = "An input of a Concat, stored or computed, that is proven to be empty on every "
               "run, such as the slice that a roll by 0 leaves. One that is only sometimes "
               "empty does not count. For integers it is only a note.",
    .harm = "An empty activation has no range. The calibrator of ONNX Runtime 1.17 and 1.18 "
            "stops with \"Non-zero status code returned while running ReduceMax node\", "
            "naming a node that it added itself.",
    .remedy = "onnx-prune removes the input, and the Concat too if one input is left.",
    .check = check,
};

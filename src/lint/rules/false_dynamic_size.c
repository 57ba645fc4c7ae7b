#include "infer/notes.h"
#include "lint/rule.h"

static void check(Lint *lint)
{
    const Notes *notes = facts_notes(lint->facts);
    for (size_t i = 0; i < notes->conditions.count; i++) {
        const Condition *condition = &notes->conditions.items[i];
        if (condition->kind != CONDITION_FIXED)
            continue;
        Finding *finding = lint_at_node(lint, condition->node, "%s", condition->message);
        finding->consequence = "At any other size the model fails, or mixes up its samples.";
        finding->help =
            "Export again with dynamic axes, or declare the size with onnx-prune --dim.";
        /* A weight has only one width, and nobody expects otherwise. */
        if (node_has_trait(condition->node, OP_WEIGHTED))
            finding->severity = SEVERITY_NOTE;
    }
}

const Rule false_dynamic_size_rule = {
    .name = "false-dynamic-size",
    .severity = SEVERITY_WARNING,
    .summary = "a size is declared dynamic, but only one value fits",
    .detects = "An input's size that has a name in place of a number, while some node fits only "
               "one value of it, typically a Reshape that was traced with a batch of 1. It is a "
               "note where a layer's weight sets the size. onnx-shapes lists weaker conditions.",
    .harm = "The model passes every test at the size that it was exported with, and fails when it "
            "is first given a batch.",
    .remedy = "Compute the Reshape's target from the input's shape in the source, or fix the size "
              "with onnx-prune --dim.",
    .check = check,
};

#include "infer/notes.h"
#include "infer/signature.h"
#include "lint/rule.h"

/* A trace walks back through the graph, so tracing thousands would take quadratic time. */
enum { MOST_TRACED = 32 };

static void trace(Lint *lint, Finding *finding, Place place)
{
    if (!place.value)
        return;
    lint_label(lint, finding, place.value, lint_shape(lint, place.value));
    Trace steps = facts_trace(lint->arena, lint->facts, place);
    Text text = {0};
    text_append_trace(&text, &steps);
    lint_detail(lint, finding, "%s\t%s\t%s", lint_name(lint, place.value),
                lint_shape(lint, place.value), text_finish(&text, lint->arena));
    for (size_t i = steps.count; i-- > 0;)
        if (steps.items[i].place.value)
            lint_blame(lint, finding, steps.items[i].place.value->producer);
}

static void report(Lint *lint, const Conflict *conflict, bool is_traced)
{
    Finding *finding = lint_at_node(lint, conflict->node, "%s %s", lint_node(lint, conflict->node),
                                    conflict->message);
    finding->tensor = conflict->places[0].value;
    for (size_t i = 0; is_traced && i < COUNT_OF(conflict->places); i++)
        trace(lint, finding, conflict->places[i]);
    if (conflict->in_branch) {
        finding->severity = SEVERITY_WARNING;
        finding->consequence = "The model fails on any input that takes it into this subgraph.";
    } else {
        finding->consequence =
            "The model cannot run. ONNX Runtime says \"[ShapeInferenceError]\" as it loads, "
            "or \"Non-zero status code returned\" later.";
    }
    finding->help = "If the input's size was changed by hand, export at that size instead.";
}

static void check(Lint *lint)
{
    const Notes *notes = facts_notes(lint->facts);
    for (size_t i = 0; i < notes->conflicts.count; i++)
        if (!node_breaks_signature(NULL, notes->conflicts.items[i].node, lint->facts))
            report(lint, &notes->conflicts.items[i], i < MOST_TRACED);
}

const Rule shape_conflict_rule = {
    .name = "shape-conflict",
    .severity = SEVERITY_ERROR,
    .summary = "the operands of a node cannot fit",
    .detects = "A node whose operands are proven not to fit, at any size of the inputs. The "
               "finding traces each size to where it arose. In a subgraph that may never run, "
               "it is a warning. Sizes that fit only for some inputs are no conflict; "
               "onnx-shapes lists those conditions.",
    .harm = "The model fails as it loads, with \"[ShapeInferenceError]\", or on its first "
            "run, often at a node far from the cause.",
    .remedy = "A size that an exporter baked into a Reshape does not follow a later edit of "
              "the input. Export again at the size that you need, or with dynamic axes.",
    .check = check,
};

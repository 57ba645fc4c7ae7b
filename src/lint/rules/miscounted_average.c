#include "lint/rule.h"
#include "target/ort_support.h"

static const Fix spell_out = {"average-borders", true, "leave the overhang uncounted", NULL};

static void check(Lint *lint)
{
    FOR_EACH_NODE_DEEP(node, lint->model->graph) {
        const char *releases = ort_miscounts_average(lint->facts, node);
        if (!releases || !lint_runs_on_ort(lint))
            continue;
        Finding *finding = lint_at_node(lint, node, "the border of %s depends on the runtime",
                                        lint_node(lint, node));
        finding->consequence = arena_printf(
            lint->arena, "ONNX Runtime %s divides it by another count than ONNX and 1.32 do.",
            releases);
        if (ort_only_optimizer_miscounts(lint->facts, node))
            lint_fix(lint, finding, &spell_out);
        else
            finding->help =
                "Use a later runtime, or pad in the source and set count_include_pad to 0.";
    }
}

const Rule miscounted_average_rule = {
    .name = "miscounted-average",
    .severity = SEVERITY_WARNING,
    .summary = "runtimes disagree on the border of an AveragePool",
    .detects = "An AveragePool with count_include_pad whose last window may overhang through "
               "ceil_mode, or, from opset 19 on, whose pads are not all the same.",
    .harm = "The last row and column differ from those of the framework, and from one release of "
            "ONNX Runtime to the next. There is no error.",
    .remedy = "Use ONNX Runtime 1.32, or pad in the source and leave the padding uncounted. "
              "onnx-prune does that where only a default session miscounts. Elsewhere a repair "
              "would change the outputs, so it leaves the node, and does not raise it to opset 19.",
    .check = check,
};

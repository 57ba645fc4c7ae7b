#include "analysis/values/emptiness.h"
#include "lint/rule.h"

static const Fix guard = {"guard-reductions", true, "pad the axis with an infinity", NULL};

static void report(Lint *lint, const Node *node, uint64_t axes)
{
    const Value *input = node->inputs[0];
    Finding *finding = lint_at_node(lint, node, "%s reduces axis %d of %s %s, which can be empty",
                                    lint_node(lint, node), __builtin_ctzll(axes),
                                    lint_name(lint, input), lint_shape(lint, input));
    finding->tensor = input;
    lint_blame_emptiness(lint, finding, input);
    if (reduction_can_be_guarded(lint->facts, node)) {
        finding->consequence =
            "On an input that leaves it empty, ONNX Runtime 1.17 and 1.18 can stop with "
            "\"RUNTIME_EXCEPTION : Non-zero status code returned while running ReduceMax "
            "node\", or the same for ReduceMin.";
        lint_fix(lint, finding, &guard);
    } else {
        finding->consequence =
            "An empty axis has no largest or smallest element, so on such an input the "
            "runtime can stop with \"Non-zero status code returned\".";
        finding->help = "Test for the empty case before this node, or pad the axis, in the source.";
    }
}

static void check(Lint *lint)
{
    FOR_EACH_NODE_DEEP(node, lint->model->graph) {
        uint64_t axes = reduction_empty_axes(lint->facts, node);
        if (axes && !node_is_dead(lint_liveness(lint), node))
            report(lint, node, axes);
    }
}

const Rule reduce_over_empty_rule = {
    .name = "reduce-over-empty",
    .severity = SEVERITY_WARNING,
    .summary = "a maximum or minimum can meet an axis of size 0",
    .detects = "ReduceMax, ReduceMin, ArgMax or ArgMin over an axis that is always empty, or "
               "whose size depends on the contents of a tensor and can be 0, as after "
               "NonMaxSuppression or NonZero. Sums have an answer for no elements and do not "
               "count, nor does a reduction over another axis.",
    .harm = "The model works until an image has nothing in it. Then ONNX Runtime 1.17 and "
            "1.18 stop with \"Non-zero status code returned while running ReduceMax node\" "
            "and an empty status message. Calibration sets often hold such an image.",
    .remedy = "onnx-prune gives a float ReduceMax one more element, of minus infinity, and a "
              "ReduceMin one of plus infinity. That changes no result, and is done in float64, "
              "which quantizers leave alone. ArgMax, ArgMin and "
              "reductions of integers must be guarded in the source.",
    .check = check,
};

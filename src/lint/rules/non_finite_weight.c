#include "lint/rule.h"
#include "lint/stored.h"

/* Elsewhere an infinity is a mask or a limit, and means something. */
static const Node *layer_reading(const Value *value)
{
    FOR_EACH_USE(use, value)
        if (node_has_trait(use->node, OP_WEIGHTED | OP_NORMALIZES) && use->index > 0)
            return use->node;
    return NULL;
}

static void examine(Lint *lint, const Value *value)
{
    const WeightScan *scan = value->uses ? weights_scan(lint->weights, value) : NULL;
    if (!scan || scan->nan_count + scan->infinite_count == 0)
        return;
    const Node *layer = layer_reading(value);
    size_t count = scan->nan_count + (layer ? scan->infinite_count : 0);
    if (count == 0)
        return;

    const Node *reader = layer ? layer : value->uses->node;
    Finding *finding = lint_at_node(lint, reader, "%s reads %s, which is %s in %zu of %zu places",
                                    lint_node(lint, reader), lint_name(lint, value),
                                    count == scan->nan_count ? "NaN" : "not finite", count,
                                    value_stored_tensor(value)->count);
    finding->tensor = value;
    finding->consequence = "It spreads to the outputs, and to every scale calibrated after it.";
    finding->help = "Look for training that diverged or a conversion to float16 that overflowed, "
                    "and export again.";
}

static void check(Lint *lint)
{
    lint_each_stored(lint, examine);
}

const Rule non_finite_weight_rule = {
    .name = "non-finite-weight",
    .severity = SEVERITY_WARNING,
    .summary = "a weight is NaN or infinite",
    .detects = "NaN in any stored float tensor that is read, or an infinity in the parameters "
               "of a convolution, a matrix product or a normalization. An infinite mask is "
               "left to extreme-constant, and an infinite limit of Clip is fine.",
    .harm = "The float model already gives NaN. A calibrator then computes scales that are "
            "not numbers; in ONNX Runtime 1.17 and 1.18 that can stop it with an "
            "AssertionError, \"scale isse\".",
    .remedy = "No tool can bring the numbers back. Export from a sound checkpoint, in "
              "float32.",
    .check = check,
};

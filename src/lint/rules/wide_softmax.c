#include <inttypes.h>

#include "infer/operands.h"
#include "ir/attribute.h"
#include "ir/opsets.h"
#include "lint/rule.h"

/* From here on, the mean probability is at most half the scale of 1/256, and rounds to 0. */
enum { LEAST_WIDE_AXIS = 512 };

/* 0 when it is not a number. */
static int64_t softmax_width(const Lint *lint, const Node *node)
{
    const Fact *input = fact_of(lint->facts, node_input(node, 0));
    bool flattens = node_opset(node) < ONE_AXIS_SOFTMAX_OPSET;
    size_t first;
    if (!fact_axis(&first, input, node_int(node, "axis", flattens ? 1 : -1)))
        return 0;
    int64_t width = 1, size;
    for (size_t axis = first; axis < (flattens ? input->rank : first + 1); axis++)
        if (!expr_number(&size, input->dims[axis]) || __builtin_mul_overflow(width, size, &width))
            return 0;
    return width;
}

static void check(Lint *lint)
{
    FOR_EACH_NODE_DEEP(node, lint->model->graph) {
        int64_t width = node_is(node, "Softmax") ? softmax_width(lint, node) : 0;
        if (width < LEAST_WIDE_AXIS || !lint_awaits_quantizer(lint, node))
            continue;
        Finding *finding = lint_at_node(lint, node, "%s spreads over %" PRId64 " positions",
                                        lint_node(lint, node), width);
        finding->tensor = node_output(node, 0);
        finding->consequence =
            "ONNX Runtime 1.17, 1.18 and 1.26 give it a scale of 1/256, so all but the "
            "largest probabilities round to 0.";
        finding->help = "If the small ones matter, exclude the node, or use onnx-quant:";
        lint_suggest_quant(lint, finding, NULL);
    }
}

const Rule wide_softmax_rule = {
    .name = "wide-softmax",
    .severity = SEVERITY_NOTE,
    .summary = "most outputs of a long Softmax would round to 0",
    .detects = "A Softmax over 512 positions or more.",
    .harm = "ONNX Runtime's quantizer fixes the range of a Softmax at 0 to 1 instead of "
            "calibrating it. The mean probability is then below half that scale. A confident "
            "classifier keeps its best class, but diffuse attention loses nearly all its "
            "weight.",
    .remedy = "Keep the output of the Softmax in float, as onnx-quant does.",
    .check = check,
};

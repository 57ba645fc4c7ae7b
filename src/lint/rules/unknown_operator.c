#include <inttypes.h>

#include "infer/signature.h"
#include "lint/rule.h"

static bool is_unknown(const Node *node)
{
    return !op_find(node) && !node_callee(node) && !node_breaks_signature(NULL, node, NULL) &&
           (node_opset_is_newer(node) || !node_signature(node));
}

static void report(Lint *lint, const Node *node)
{
    Finding *finding = lint_at_node(lint, node, "%s is not a known operator of %s",
                                    lint_node(lint, node), lint_domain(lint, node->domain));
    if (node_opset_is_newer(node)) {
        lint_detail(lint, finding,
                    "the model imports version %" PRId64 ", and operators are known up to %" PRId64,
                    node_opset(node), domain_newest_opset(node->domain));
    } else if (starts_with(node->domain, "com.microsoft") || starts_with(node->domain, "com.ms.")) {
        finding->severity = SEVERITY_NOTE;
        finding->consequence = "ONNX Runtime may well have it, but what follows it is not checked.";
        return;
    }
    finding->consequence =
        "What follows it is not checked. Without a library that has it, ONNX Runtime "
        "1.17, 1.18 and 1.26 cannot load or calibrate the model: \"is not a registered "
        "function/op\".";
    finding->help =
        "onnx-quant calibrates only what leads to a quantized tensor, so an operator at "
        "the end does no harm:";
    lint_suggest_quant(lint, finding, NULL);
}

static void check(Lint *lint)
{
    for (size_t i = 0; i < lint->all_graphs.count; i++)
        FOR_EACH_NODE(node, lint->all_graphs.items[i])
            if (is_unknown(node))
                report(lint, node);
}

const Rule unknown_operator_rule = {
    .name = "unknown-operator",
    .severity = SEVERITY_WARNING,
    .summary = "an operator is not known",
    .detects = "A node that is neither an operator in this toolkit's table nor a call of one "
               "of the model's functions, such as a TensorRT plugin. In one of ONNX Runtime's "
               "own domains it is only a note.",
    .harm = "The model may be valid, but types and shapes after the node are unknown. A "
            "runtime without the operator says \"DOMAIN:NAME(-1) is not a registered "
            "function/op\", and so ONNX Runtime's quantizer cannot calibrate.",
    .remedy = "onnx-quant keeps the node, and runs only the part of the graph that it must "
              "measure. onnx-prune --to cuts the node off.",
    .check = check,
};

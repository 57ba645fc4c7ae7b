#include "lint/rule.h"

enum { OPSET_WITH_HALF_SCALES = 19 };

static void report(Lint *lint, const Node *first, ElementType type, size_t count)
{
    Finding *finding = lint_at_node(lint, first, "%zu weighted node%s in %s, first %s", count,
                                    count == 1 ? " computes" : "s compute", element_name(type),
                                    lint_node(lint, first));
    if (node_opset(first) < OPSET_WITH_HALF_SCALES) {
        finding->consequence =
            "Below opset 19, Q and DQ take only float32. What ONNX Runtime 1.17, 1.18 and "
            "1.26 write fails to load with \"Type Error: Type 'tensor(float16)' of input "
            "parameter ... of operator (DequantizeLinear) ... is invalid\".";
    } else {
        finding->severity = SEVERITY_NOTE;
        finding->consequence =
            "Its scales would have half precision too, and small ones underflow.";
    }
    finding->help = "Export in float32, or use onnx-quant, which widens the model inside:";
    lint_suggest_quant(lint, finding, NULL);
}

static void check(Lint *lint)
{
    const Node *first = NULL;
    size_t count = 0;
    FOR_EACH_NODE_DEEP(node, lint->model->graph) {
        ElementType type = fact_of(lint->facts, node_input(node, 0))->element;
        if ((type != ELEMENT_FLOAT16 && type != ELEMENT_BFLOAT16) ||
            !node_has_trait(node, OP_WEIGHTED) || !lint_awaits_quantizer(lint, node))
            continue;
        if (count++ == 0)
            first = node;
    }
    if (first)
        report(lint, first, fact_of(lint->facts, first->inputs[0])->element, count);
}

const Rule half_precision_rule = {
    .name = "half-precision",
    .severity = SEVERITY_WARNING,
    .summary = "the model computes in float16",
    .detects = "Weighted nodes that compute in float16 or bfloat16, reported once for the "
               "model. From opset 19 it is only a note. Weights that are stored in float16 and "
               "cast up are left to hidden-weight.",
    .harm = "QuantizeLinear and DequantizeLinear take half precision only from opset 19. "
            "Below that, ONNX Runtime's quantizer writes a model that no runtime loads: "
            "\"Type Error: Type 'tensor(float16)' of input parameter (NAME) of operator "
            "(DequantizeLinear) in node (NAME) is invalid.\"",
    .remedy = "Export without half=True. onnx-quant widens the inside to float32 and keeps "
              "the types of the inputs and outputs.",
    .check = check,
};

#include "infer/signature.h"
#include "lint/rule.h"
#include "passes/repair/withdrawn.h"
#include "target/widening.h"

static const Fix replace = {"withdrawn-operators", true, "use its successor", NULL};
static const Fix widen = {"operand-types", true, "cast the operand to float32", NULL};

/* The passes leave the bodies of functions alone. */
static const Fix *find_fix(const Lint *lint, const Node *node)
{
    Widening widening;
    if (!graph_encloses(lint->model->graph, node->graph))
        return NULL;
    if (node_has_successor(node))
        return &replace;
    return widening_find(&widening, lint->facts, node) ? &widen : NULL;
}

static void examine(Lint *lint, const Node *node)
{
    Text why = {0};
    if (node_opset(node) == 0)
        text_printf(&why, "is of the domain %s, which the model does not import",
                    lint_domain(lint, node->domain));
    else if (!node_breaks_signature(&why, node, lint->facts))
        return;
    Finding *finding =
        lint_at_node(lint, node, "%s %s", lint_node(lint, node), text_finish(&why, lint->arena));
    finding->consequence = "ONNX Runtime refuses the model: \"This is an invalid model\".";
    const Fix *fix = find_fix(lint, node);
    if (fix)
        lint_fix(lint, finding, fix);
    else
        finding->help = "If the opset's number was changed by hand, restore it and convert with "
                        "onnx-prune --opset. Otherwise export again.";
}

static void check(Lint *lint)
{
    for (size_t i = 0; i < lint->all_graphs.count; i++)
        FOR_EACH_NODE(node, lint->all_graphs.items[i])
            examine(lint, node);
}

const Rule operator_signature_rule = {
    .name = "operator-signature",
    .severity = SEVERITY_ERROR,
    .summary = "a node does not fit its operator",
    .detects = "A node with too many or too few inputs or outputs, an input of a type that its "
               "operator does not take, a missing, unknown or mistyped attribute, or an "
               "operator that the imported opset does not have.",
    .harm = "ONNX Runtime refuses the model with \"This is an invalid model\", followed by "
            "words such as \"Unrecognized attribute\" or \"Type Error\". The usual cause is an "
            "opset whose number was changed without converting the nodes.",
    .remedy = "onnx-prune replaces a withdrawn operator, such as Upsample, and widens a float16 "
              "operand that must be float32. Otherwise restore the original opset and convert with "
              "onnx-prune --opset, or export again.",
    .check = check,
};

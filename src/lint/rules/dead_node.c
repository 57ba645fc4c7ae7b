#include "lint/rule.h"

static const Fix drop = {"dead-nodes", true, "remove it", NULL};

static void check(Lint *lint)
{
    const Liveness *liveness = lint_liveness(lint);
    FOR_EACH_NODE_DEEP(node, lint->model->graph) {
        const Node *owner = node->graph->owner;
        if (!node_is_dead(liveness, node) || (owner && node_is_dead(liveness, owner)))
            continue;
        Finding *finding =
            lint_at_node(lint, node, "no output depends on %s", lint_node(lint, node));
        finding->consequence = "It is still loaded and calibrated, and can fail at either.";
        lint_fix(lint, finding, &drop);
    }
}

const Rule dead_node_rule = {
    .name = "dead-node",
    .severity = SEVERITY_WARNING,
    .summary = "no output depends on a node",
    .detects = "A node from which no path leads to an output, in the main graph or in a "
               "subgraph. A read from inside a subgraph counts. A node with one used output "
               "among several is alive.",
    .harm = "A runtime must still know its operator, and a calibrator measures its outputs, "
            "so a leftover of training can slow or stop either. It may also mean that an "
            "output was forgotten in the export.",
    .remedy = "onnx-prune removes it.",
    .check = check,
};

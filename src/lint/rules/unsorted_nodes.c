#include "ir/order.h"
#include "lint/rule.h"

static const Fix sort = {"sort-nodes", true, "put the nodes in order", NULL};

static void check(Lint *lint)
{
    for (size_t i = 0; i < lint->all_graphs.count; i++) {
        Order order = graph_order(lint->scratch, lint->all_graphs.items[i]);
        if (!order.first_early || order.cycle.count > 0)
            continue;
        Finding *finding =
            lint_at_node(lint, order.first_early, "%s is listed before a node that it reads",
                         lint_node(lint, order.first_early));
        finding->consequence =
            "ONNX's checker says \"Nodes in a graph must be topologically sorted\". The "
            "quantizer of ONNX Runtime 1.17, 1.18 and 1.26 reports nothing, and leaves "
            "nodes without an integer kernel.";
        lint_blame_ancestors(lint, finding, node_output(order.first_early, 0));
        lint_fix(lint, finding, &sort);
    }
}

const Rule unsorted_nodes_rule = {
    .name = "unsorted-nodes",
    .severity = SEVERITY_ERROR,
    .summary = "a node is listed before one that it reads",
    .detects = "A graph whose nodes are not in topological order, counting what subgraphs "
               "read. The first such node of each graph is reported.",
    .harm = "The specification demands the order, and ONNX's checker says \"Nodes in a graph "
            "must be topologically sorted\". ONNX Runtime sorts for itself, but its "
            "quantizer infers types in one pass, and silently skips the tensors whose type "
            "it missed.",
    .remedy = "onnx-prune sorts them.",
    .check = check,
};

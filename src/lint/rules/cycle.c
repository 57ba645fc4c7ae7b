#include "ir/order.h"
#include "lint/rule.h"

enum { MOST_LISTED = 6 };

static void report(Lint *lint, NodeList cycle)
{
    const Node *first = cycle.items[0];
    Finding *finding =
        lint_at_node(lint, first, "%s depends on its own output", lint_node(lint, first));
    for (size_t i = 0; i < cycle.count; i++) {
        lint_blame(lint, finding, cycle.items[i]);
        if (i < MOST_LISTED)
            lint_detail(lint, finding, "%s reads %s", lint_node(lint, cycle.items[i]),
                        lint_node(lint, cycle.items[(i + 1) % cycle.count]));
    }
    if (cycle.count > MOST_LISTED)
        lint_detail(lint, finding, "and so on, through %zu nodes in all", cycle.count);
    finding->consequence =
        "ONNX Runtime refuses the model: \"This is an invalid model. Error: the graph is "
        "not acyclic\".";
    finding->help = "Look for an edit that gave a node's output the name of one of its sources.";
}

static void check(Lint *lint)
{
    for (size_t i = 0; i < lint->all_graphs.count; i++) {
        NodeList cycle = graph_order(lint->scratch, lint->all_graphs.items[i]).cycle;
        if (cycle.count > 0)
            report(lint, cycle);
    }
}

const Rule cycle_rule = {
    .name = "cycle",
    .severity = SEVERITY_ERROR,
    .summary = "a node depends on its own output",
    .detects = "Nodes that read each other in a circle, counting what their subgraphs read. "
               "One cycle is reported for each graph. The state that a Loop carries is no "
               "cycle.",
    .harm = "There is no order in which the nodes could run. ONNX Runtime says \"the graph "
            "is not acyclic\".",
    .remedy = "This usually comes from inserting a node and then redirecting all readers of "
              "its input, the new node among them. Repeat the edit.",
    .check = check,
};

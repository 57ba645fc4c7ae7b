#include "lint/rule.h"

static void report(Lint *lint, Finding *finding, const Value *value)
{
    finding->tensor = value;
    finding->consequence =
        finding->node
            ? "ONNX Runtime refuses the model: \"is not a graph input, initializer, or output "
              "of a previous node\"."
            : "No runtime can load the model.";
    finding->help = "An edit renamed or removed its source. Repeat it, or export again.";
    lint_label(lint, finding, value, "undefined");
}

static void examine(Lint *lint, const Graph *graph)
{
    FOR_EACH_NODE(node, graph)
        for (size_t i = 0; i < node->input_count; i++) {
            const Value *value = node->inputs[i];
            if (value && !value_is_defined(value))
                report(lint,
                       lint_at_node(lint, node, "%s reads %s, which nothing defines",
                                    lint_node(lint, node), lint_name(lint, value)),
                       value);
        }
    for (size_t i = 0; i < graph->outputs.count; i++) {
        const Value *value = graph->outputs.items[i].value;
        if (!value_is_defined(value))
            report(
                lint,
                lint_at_graph(lint, graph, "nothing defines the output %s", lint_name(lint, value)),
                value);
    }
}

static void check(Lint *lint)
{
    for (size_t i = 0; i < lint->all_graphs.count; i++)
        examine(lint, lint->all_graphs.items[i]);
}

const Rule undefined_value_rule = {
    .name = "undefined-value",
    .severity = SEVERITY_ERROR,
    .summary = "a name is read, but nothing defines it",
    .detects = "An input of a node, or an output of a graph, that is neither an input, an "
               "initializer nor a node's output in that graph or one around it. The empty name "
               "of an omitted input is fine.",
    .harm = "No runtime loads the model. ONNX Runtime says \"Node input 'NAME' is not a "
            "graph input, initializer, or output of a previous node.\"",
    .remedy = "The model was cut or renamed by hand. Repeat the edit, or cut it with "
              "onnx-prune --from and --to.",
    .check = check,
};

#include "lint/rule.h"

static const Fix rename_it = {"unique-names", true, "give it a name of its own", NULL};

typedef struct Scope Scope;
struct Scope {
    Table values;
    const Scope *outer;
};

static bool is_model_port(const Value *value)
{
    return value->graph == value->graph->model->graph &&
           (value->is_input || value_is_output(value));
}

static void report_value(Lint *lint, const Value *value, const Value *holder)
{
    Finding *finding =
        lint_at_value(lint, value, "a second value is named %s", lint_name(lint, value));
    bool are_stored =
        value_stored_tensor(value) && value_stored_tensor(holder) && value->graph == holder->graph;
    finding->consequence =
        are_stored
            ? "ONNX's checker refuses the model, and ONNX Runtime gives every reader the last of "
              "them."
            : "ONNX Runtime refuses the model: \"Duplicate definition of name\", or \"Graph must "
              "be in single static assignment (SSA) form\".";
    lint_blame(lint, finding, holder->producer);
    if (is_model_port(value) && is_model_port(holder))
        finding->help = "Both are inputs or outputs of the model. Rename one in the source.";
    else
        lint_fix(lint, finding, &rename_it);
}

/* The inputs and initializers of a subgraph may hide outer names; its nodes' outputs may not. */
static void define(Lint *lint, Scope *scope, const Value *value)
{
    if (!value)
        return;
    const Value *holder = table_get(&scope->values, value->name);
    for (const Scope *outer = scope->outer; outer && !holder && value->producer;
         outer = outer->outer)
        holder = table_get(&outer->values, value->name);
    if (!holder)
        table_put(&scope->values, lint->scratch, value->name, value);
    else if (holder != value)
        report_value(lint, value, holder);
}

/* A Constant becomes an initializer before the runtime compares names. */
static void name_node(Lint *lint, Table *names, const Node *node)
{
    if (node_is(node, "Constant"))
        return;
    const Node *holder = node->name[0] ? table_get(names, node->name) : NULL;
    if (!holder) {
        table_put(names, lint->scratch, node->name, node);
        return;
    }
    Finding *finding =
        lint_at_node(lint, node, "%s has the name of an earlier node", lint_node(lint, node));
    finding->consequence =
        "ONNX's checker passes it, but ONNX Runtime 1.17, 1.18 and 1.26 refuse it: "
        "\"This is an invalid model. Error: two nodes with same node name\".";
    lint_blame(lint, finding, holder);
    lint_fix(lint, finding, &rename_it);
}

static void examine(Lint *lint, const Graph *graph, const Scope *outer)
{
    Scope scope = {.outer = outer};
    Table node_names = {0};
    for (size_t i = 0; i < graph->inputs.count; i++)
        define(lint, &scope, graph->inputs.items[i].value);
    FOR_EACH_INITIALIZER(value, graph)
        define(lint, &scope, value);
    FOR_EACH_NODE(node, graph) {
        name_node(lint, &node_names, node);
        for (size_t i = 0; i < node->subgraphs.count; i++)
            examine(lint, node->subgraphs.items[i], &scope);
        for (size_t i = 0; i < node->output_count; i++)
            define(lint, &scope, node->outputs[i]);
    }
}

static void check(Lint *lint)
{
    for (size_t i = 0; i < lint->all_graphs.count; i++)
        if (!lint->all_graphs.items[i]->owner)
            examine(lint, lint->all_graphs.items[i], NULL);
}

const Rule duplicate_name_rule = {
    .name = "duplicate-name",
    .severity = SEVERITY_ERROR,
    .summary = "two nodes or two values have one name",
    .detects = "Two nodes of one graph with the same name, or a value that is defined twice, "
               "also by a node of a subgraph that can see the first. Constants and nodes without "
               "names are fine, and the two branches of an If may use the same names.",
    .harm = "ONNX Runtime refuses the model with \"two nodes with same node name\" or "
            "\"Duplicate definition of name\". ONNX's checker does not notice the first, and "
            "quant_pre_process blames a missing optimized.onnx.",
    .remedy = "onnx-prune renames the later one. It keeps the names of the model's inputs and "
              "outputs.",
    .check = check,
};

/* Making findings, and the words in which they name things. */
#include "lint/rule.h"
#include "analysis/flow/quantized.h"
#include "analysis/values/emptiness.h"
#include "base/printable.h"
#include "infer/notes.h"

enum { LONGEST_PATH = 48, ANCESTORS_AT_ONCE = 12 };

static Finding *add_finding(Lint *lint, const Graph *graph, const char *format, va_list arguments)
{
    Finding *finding = ARENA_NEW(lint->arena, Finding);
    if (finding)
        VECTOR_PUSH(lint->arena, &lint->result->findings, finding);
    else
        finding = &lint->spare;
    *finding = (Finding){
        .rule = lint->rule,
        .severity = lint->rule->severity,
        .graph = graph,
        .message = arena_vprintf(lint->arena, format, arguments),
    };
    return finding;
}

Finding *lint_at_graph(Lint *lint, const Graph *graph, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Finding *finding = add_finding(lint, graph, format, arguments);
    va_end(arguments);
    return finding;
}

Finding *lint_at_node(Lint *lint, const Node *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Finding *finding = add_finding(lint, node->graph, format, arguments);
    va_end(arguments);
    finding->node = node;
    return finding;
}

Finding *lint_at_value(Lint *lint, const Value *value, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Finding *finding = add_finding(lint, value->graph, format, arguments);
    va_end(arguments);
    finding->node = value->producer;
    finding->tensor = value;
    return finding;
}

void lint_detail(Lint *lint, Finding *finding, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *line = arena_vprintf(lint->arena, format, arguments);
    va_end(arguments);
    VECTOR_PUSH(lint->arena, &finding->details, line);
}

void lint_label(Lint *lint, Finding *finding, const Value *value, const char *text)
{
    VECTOR_PUSH(lint->arena, &finding->labels, (Remark){value, text});
}

void lint_blame(Lint *lint, Finding *finding, const Node *node)
{
    if (!node || node == finding->node || finding->path.count >= LONGEST_PATH)
        return;
    for (size_t i = 0; i < finding->path.count; i++)
        if (finding->path.items[i] == node)
            return;
    VECTOR_PUSH(lint->arena, &finding->path, lint->model->nodes.items[node->id]);
}

static void blame_producers(Lint *lint, Finding *finding, const Node *node, size_t most)
{
    if (node_is_weighted(node) || node_has_trait(node, OP_READS_SHAPE))
        return;
    for (size_t i = 0; i < node->input_count && finding->path.count < most; i++)
        if (node->inputs[i] && !fact_of(lint->facts, node->inputs[i])->constant)
            lint_blame(lint, finding, node->inputs[i]->producer);
}

void lint_blame_ancestors(Lint *lint, Finding *finding, const Value *value)
{
    size_t first = finding->path.count, most = first + ANCESTORS_AT_ONCE;
    if (!value || !value->producer)
        return;
    if (value->producer == finding->node)
        blame_producers(lint, finding, finding->node, most);
    lint_blame(lint, finding, value->producer);
    for (size_t i = first; i < finding->path.count; i++)
        blame_producers(lint, finding, finding->path.items[i], most);
}

static const Value *first_emptiable_input(const Lint *lint, const Node *node)
{
    for (size_t i = 0; i < node->input_count; i++)
        if (fact_can_run_empty(fact_of(lint->facts, node->inputs[i])))
            return node->inputs[i];
    return NULL;
}

void lint_blame_emptiness(Lint *lint, Finding *finding, const Value *value)
{
    for (size_t steps = 0; value && value->producer && steps < LONGEST_PATH; steps++) {
        lint_blame(lint, finding, value->producer);
        const Value *cause = first_emptiable_input(lint, value->producer);
        if (steps == 0 || !cause)
            lint_label(lint, finding, value, cause ? "can be empty" : "may keep nothing");
        value = cause;
    }
}

const char *lint_node(Lint *lint, const Node *node)
{
    return node_words(lint->arena, node);
}

const char *lint_name(Lint *lint, const Value *value)
{
    return arena_printf(lint->arena, "'%s'", printable(lint->arena, value ? value->name : ""));
}

const char *lint_shape(Lint *lint, const Value *value)
{
    Text text = {0};
    text_append_shape(&text, fact_of(lint->facts, value));
    return text_finish(&text, lint->arena);
}

const char *lint_domain(Lint *lint, const char *domain)
{
    return domain[0] ? printable(lint->arena, domain) : "ai.onnx";
}

static const char *attribute_holding(const Graph *graph)
{
    const AttributeList *attributes = &graph->owner->attributes;
    for (size_t i = 0; i < attributes->count; i++)
        if (attributes->items[i].kind == ATTRIBUTE_GRAPH && attributes->items[i].graph == graph)
            return attributes->items[i].name;
    return graph->name;
}

const char *graph_location(Arena *arena, const Graph *graph)
{
    if (graph->owner)
        return arena_printf(arena, "%s/%s.%s", graph_location(arena, graph->owner->graph),
                            printable(arena, node_label(graph->owner)),
                            printable(arena, attribute_holding(graph)));
    if (graph->function)
        return arena_printf(arena, "function %s.%s", printable(arena, graph->function->domain),
                            printable(arena, graph->function->name));
    return "main";
}

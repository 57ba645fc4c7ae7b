/* The summary, and the table of nodes. */
#include <inttypes.h>

#include "base/printable.h"
#include "ir/query.h"
#include "tools/shapes/print.h"

enum {
    MOST_LINES = 20,
    WIDEST_NAME = 56,
    WIDEST_OPERATOR = 24,
    LONGEST_METADATA = 72,
    SHOWN_ELEMENTS = 8
};

static int wider(int width, const char *name, int most)
{
    return MAX(width, (int)strnlen(name, (size_t)most));
}

static void append_rest(Text *text, size_t count)
{
    if (count > MOST_LINES)
        text_printf(text, "  and %zu more; --format json lists all\n", count - MOST_LINES);
}

static void append_heading(Text *text, const Survey *survey)
{
    const Model *model = survey->model;
    text_append_printable(text, model->path);
    text_append(text, ": ");
    text_append_count(text, survey->node_count);
    text_printf(text, " node%s", plural(survey->node_count));
    for (size_t i = 0; i < MIN(model->opsets.count, MOST_LINES); i++) {
        const Opset *opset = &model->opsets.items[i];
        text_append(text, ", ");
        text_append_shortened(text, opset->domain[0] ? opset->domain : "opset", WIDEST_NAME);
        text_printf(text, " %" PRId64, opset->version);
    }
    text_printf(text, ", IR version %" PRId64, model->ir_version);
    if (model->producer_name[0]) {
        text_append(text, ", made by ");
        text_append_shortened(text, model->producer_name, WIDEST_NAME);
        text_append(text, model->producer_version[0] ? " " : "");
        text_append_shortened(text, model->producer_version, WIDEST_NAME);
    }
    text_append(text, "\n");
}

static void append_ports(Text *text, Arena *arena, const Survey *survey, const PortList *ports,
                         const char *title)
{
    size_t listed = 0, overridable = 0;
    int width = 0;
    for (size_t i = 0; i < ports->count; i++) {
        if (!ports->items[i].value->initializer)
            width = wider(width, ports->items[i].value->name, WIDEST_NAME);
    }
    text_printf(text, "\n%s\n", title);
    for (size_t i = 0; i < ports->count; i++) {
        const Value *value = ports->items[i].value;
        if (value->initializer && ports == &survey->model->graph->inputs)
            overridable += !value_constant(value);
        else if (listed++ < MOST_LINES)
            text_printf(text, "  %-*s  %s\n", width, printable(arena, value->name),
                        fact_words(arena, fact_of(survey->facts, value)));
    }
    append_rest(text, listed);
    if (overridable > 0)
        text_printf(
            text,
            "  and %zu initializer%s that a caller may override; onnx-prune makes them constant\n",
            overridable, plural(overridable));
}

static void append_conditions(Text *text, const Notes *notes)
{
    if (notes->conditions.count > 0)
        text_append(text, "\nconditions\n");
    for (size_t i = 0; i < MIN(notes->conditions.count, MOST_LINES); i++)
        text_printf(text, "  %s\n", notes->conditions.items[i].message);
    append_rest(text, notes->conditions.count);
}

static void append_data_sizes(Text *text, Arena *arena, const Survey *survey)
{
    if (survey->data_sizes.count > 0)
        text_append(text, "\nsizes that depend on data\n");
    for (size_t i = 0; i < MIN(survey->data_sizes.count, MOST_LINES); i++) {
        const DataSize *size = &survey->data_sizes.items[i];
        const Expr *most = symbol_most(size->symbol);
        int64_t least = expr_least(size->symbol);
        text_printf(text, "  %s, from %s: ", expr_string(arena, size->symbol),
                    node_words(arena, size->node));
        if (least > 0)
            text_printf(text, "at least %" PRId64, least);
        else
            text_append(text, "may be 0");
        text_printf(text, "%s%s\n", most ? ", at most " : "", most ? expr_string(arena, most) : "");
    }
    append_rest(text, survey->data_sizes.count);
}

static void append_metadata(Text *text, Arena *arena, const Model *model)
{
    int width = 0;
    for (size_t i = 0; i < model->metadata.count; i++)
        width = wider(width, model->metadata.items[i].key, WIDEST_NAME);
    if (model->metadata.count > 0)
        text_append(text, "\nmetadata\n");
    for (size_t i = 0; i < MIN(model->metadata.count, MOST_LINES); i++) {
        text_printf(text, "  %-*s  ", width, printable(arena, model->metadata.items[i].key));
        text_append_shortened(text, model->metadata.items[i].value, LONGEST_METADATA);
        text_append(text, "\n");
    }
    append_rest(text, model->metadata.count);
}

static uint64_t saturated(double count)
{
    return count < (double)UINT64_MAX ? (uint64_t)count : UINT64_MAX;
}

static void append_cost(Text *text, const Survey *survey)
{
    const Cost *cost = &survey->cost;
    text_append(text, survey->example.list.count > 0 ? "\ncost at " : "\ncost");
    text_append_bindings(text, &survey->example);
    text_append(text, "\n  parameters        ");
    text_append_count(text, cost->parameters);
    text_append(text, " (");
    text_append_size(text, cost->parameter_bytes);
    text_printf(text, ")\n  multiply-adds     %s", cost->has_all_multiply_adds ? "" : "at least ");
    text_append_count(text, saturated(cost->multiply_adds));
    text_printf(text, "\n  peak activations  %s", cost->has_all_bytes ? "" : "at least ");
    text_append_size(text, saturated(cost->peak_bytes));
    text_append(text, "\n");
}

static void append_classes(Text *text, const Survey *survey)
{
    static const char *const words[CLASS_UNKNOWN] = {"static", "following the input sizes",
                                                     "depending on data",
                                                     "with a size that is not known"};
    text_append(text, "\ntype and rank are known for ");
    text_append_count(text, survey->value_count - survey->classes[CLASS_UNKNOWN]);
    text_append(text, " of ");
    text_append_count(text, survey->value_count);
    text_printf(text, " tensor%s", plural(survey->value_count));
    const char *separator = ": ";
    for (size_t class = 0; class < COUNT_OF(words); class ++) {
        if (survey->classes[class] == 0)
            continue;
        text_append(text, separator);
        text_append_count(text, survey->classes[class]);
        text_printf(text, " %s", words[class]);
        separator = ", ";
    }
    text_append(text, "\n");
}

void text_append_summary(Text *text, Arena *arena, const Survey *survey)
{
    append_heading(text, survey);
    append_ports(text, arena, survey, &survey->model->graph->inputs, "inputs");
    append_ports(text, arena, survey, &survey->model->graph->outputs, "outputs");
    append_conditions(text, facts_notes(survey->facts));
    append_data_sizes(text, arena, survey);
    append_metadata(text, arena, survey->model);
    append_cost(text, survey);
    append_classes(text, survey);
}

static void append_elements(Text *text, const Fact *fact)
{
    size_t count;
    if (!fact->elements || !fact_static_count(&count, fact) || count > SHOWN_ELEMENTS)
        return;
    for (size_t i = 0; i < count; i++) {
        text_append(text, i == 0 ? " = " : ",");
        text_append_expr(text, fact->elements[i]);
    }
}

/* The nodes of a subgraph are indented. */
static int indent_of(const Node *node)
{
    int indent = 0;
    for (const Graph *graph = node->graph; graph->owner; graph = graph->owner->graph)
        indent += 2;
    return indent;
}

void text_append_rows(Text *text, Arena *arena, const Survey *survey)
{
    int operator_width = (int)strlen("operator"), name_width = (int)strlen("output");
    for (size_t i = 0; i < survey->rows.count; i++) {
        const Node *node = survey->rows.items[i];
        operator_width =
            MAX(operator_width, indent_of(node) + wider(0, node->op_type, WIDEST_OPERATOR));
        for (size_t k = 0; k < node->output_count; k++)
            name_width =
                wider(name_width, node->outputs[k] ? node->outputs[k]->name : "", WIDEST_NAME);
    }
    text_printf(text, "%-*s  %-*s  type and shape\n", operator_width, "operator", name_width,
                "output");
    for (size_t i = 0; i < survey->rows.count; i++) {
        const Node *node = survey->rows.items[i];
        const char *op_type =
            arena_printf(arena, "%*s%s", indent_of(node), "", printable(arena, node->op_type));
        for (size_t k = 0; k < node->output_count; k++) {
            if (!node->outputs[k])
                continue;
            const Fact *fact = fact_of(survey->facts, node->outputs[k]);
            text_printf(text, "%-*s  %-*s  ", operator_width, op_type, name_width,
                        printable(arena, node->outputs[k]->name));
            text_append_fact(text, fact);
            append_elements(text, fact);
            text_append(text, "\n");
            op_type = "";
        }
    }
}

const char *fact_words(Arena *arena, const Fact *fact)
{
    Text text = {0};
    text_append_fact(&text, fact);
    return text_finish(&text, arena);
}

const char *type_words(Arena *arena, const Type *type)
{
    Text text = {0};
    text_append_type(&text, type);
    return text_finish(&text, arena);
}

#include "ir/check.h"

#include "ir/query.h"

#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return fail(error, STATUS_INVALID, __VA_ARGS__);                                       \
    } while (0)

typedef struct {
    Arena arena;
    size_t *use_counts, *output_counts;
    bool *is_available; /* defined by the point that the walk has reached */
} Checker;

typedef struct Scope Scope;
struct Scope {
    Table values;
    const Scope *outer;
};

static Status check_node_links(Checker *checker, const Node *node, Error *error)
{
    const char *label = node_label(node);
    REQUIRE(!node->is_removed, "removed node '%s' is still listed", label);
    for (size_t i = 0; i < node->input_count; i++) {
        const Value *value = node->inputs[i];
        if (!value)
            continue;
        REQUIRE(!value->is_removed, "'%s' reads the removed value '%s'", label, value->name);
        checker->use_counts[value->id]++;
    }
    for (size_t i = 0; i < node->output_count; i++) {
        const Value *value = node->outputs[i];
        REQUIRE(!value || (value->producer == node && value->output_index == i &&
                           value->graph == node->graph && !value->is_removed),
                "output %zu of '%s' does not know its producer", i, label);
    }
    return STATUS_OK;
}

static Status check_graph_links(Checker *checker, const Graph *graph, Error *error)
{
    const Node *previous = NULL;
    size_t count = 0;
    for (const Node *node = graph->first; node; previous = node, node = node->next, count++) {
        REQUIRE(node->graph == graph && node->previous == previous, "'%s' is wrongly listed",
                node_label(node));
        TRY(check_node_links(checker, node, error));
        for (size_t i = 0; i < node->subgraphs.count; i++) {
            REQUIRE(node->subgraphs.items[i]->owner == node, "a subgraph of '%s' has another owner",
                    node_label(node));
            TRY(check_graph_links(checker, node->subgraphs.items[i], error));
        }
    }
    REQUIRE(graph->last == previous && graph->node_count == count, "graph '%s' miscounts its nodes",
            graph->name);
    for (const Value *value = graph->first_initializer; value; value = value->next)
        REQUIRE(value->initializer && value->graph == graph && !value->is_removed,
                "initializer '%s' is wrongly listed", value->name);
    for (size_t i = 0; i < graph->inputs.count; i++) {
        const Value *value = graph->inputs.items[i].value;
        REQUIRE(value->is_input && value->graph == graph && !value->is_removed,
                "input '%s' is wrongly listed", value->name);
    }
    for (size_t i = 0; i < graph->outputs.count; i++) {
        const Value *value = graph->outputs.items[i].value;
        REQUIRE(!value->is_removed, "output '%s' was removed", value->name);
        checker->output_counts[value->id]++;
    }
    return STATUS_OK;
}

static Status check_value_links(const Checker *checker, const Value *value, Error *error)
{
    size_t count = 0;
    FOR_EACH_USE(use, value) {
        REQUIRE(node_input(use->node, use->index) == value, "'%s' lists a false user", value->name);
        count++;
    }
    REQUIRE(count == value->use_count && count == checker->use_counts[value->id],
            "'%s' miscounts its users", value->name);
    REQUIRE(value->output_count == checker->output_counts[value->id],
            "'%s' miscounts the outputs that list it", value->name);
    REQUIRE(!value->producer || (!value->initializer && !value->is_input), "'%s' is defined twice",
            value->name);
    return STATUS_OK;
}

static Status check_links(Checker *checker, const Model *model, Error *error)
{
    TRY(model_status(model, error));
    checker->use_counts = ARENA_ARRAY(&checker->arena, size_t, model->values.count);
    checker->output_counts = ARENA_ARRAY(&checker->arena, size_t, model->values.count);
    checker->is_available = ARENA_ARRAY(&checker->arena, bool, model->values.count);
    TRY(arena_status(&checker->arena, error));
    TRY(check_graph_links(checker, model->graph, error));
    for (size_t i = 0; i < model->functions.count; i++)
        TRY(check_graph_links(checker, model->functions.items[i]->body, error));
    for (size_t i = 0; i < model->values.count; i++)
        TRY(check_value_links(checker, model->values.items[i], error));
    return STATUS_OK;
}

static Status define(Checker *checker, Scope *scope, const Value *value, Error *error)
{
    if (!value || checker->is_available[value->id])
        return STATUS_OK;
    REQUIRE(value->name[0], "a value has no name");
    for (const Scope *visible = scope; visible; visible = visible->outer)
        REQUIRE(!table_get(&visible->values, value->name), "two values are named '%s'",
                value->name);
    table_put(&scope->values, &checker->arena, value->name, value);
    checker->is_available[value->id] = true;
    return arena_status(&checker->arena, error);
}

static Status check_read(const Checker *checker, const Graph *graph, const Value *value,
                         Error *error)
{
    REQUIRE(!value || (checker->is_available[value->id] && graph_encloses(value->graph, graph)),
            "'%s' is read where it is not defined", value->name);
    return STATUS_OK;
}

static Status check_form(Checker *checker, const Graph *graph, const Scope *outer, Error *error)
{
    Scope scope = {.outer = graph_ports_go_by_name(graph) ? NULL : outer};
    Table node_names = {0};
    for (size_t i = 0; i < graph->inputs.count; i++)
        TRY(define(checker, &scope, graph->inputs.items[i].value, error));
    FOR_EACH_INITIALIZER(value, graph)
        TRY(define(checker, &scope, value, error));
    FOR_EACH_NODE(node, graph) {
        REQUIRE(!node->name[0] || !table_get(&node_names, node->name), "two nodes are named '%s'",
                node->name);
        table_put(&node_names, &checker->arena, node->name, node);
        for (size_t i = 0; i < node->input_count; i++)
            TRY(check_read(checker, graph, node->inputs[i], error));
        for (size_t i = 0; i < node->subgraphs.count; i++)
            TRY(check_form(checker, node->subgraphs.items[i], &scope, error));
        for (size_t i = 0; i < node->output_count; i++)
            TRY(define(checker, &scope, node->outputs[i], error));
    }
    for (size_t i = 0; i < graph->outputs.count; i++)
        TRY(check_read(checker, graph, graph->outputs.items[i].value, error));
    return arena_status(&checker->arena, error);
}

Status model_check_links(const Model *model, Error *error)
{
    Checker checker = {0};
    Status status = check_links(&checker, model, error);
    arena_free(&checker.arena);
    return status;
}

Status model_check(const Model *model, Error *error)
{
    Checker checker = {0};
    Status status = check_links(&checker, model, error);
    if (status == STATUS_OK)
        status = check_form(&checker, model->graph, NULL, error);
    for (size_t i = 0; status == STATUS_OK && i < model->functions.count; i++)
        status = check_form(&checker, model->functions.items[i]->body, NULL, error);
    arena_free(&checker.arena);
    return status;
}

#include <fnmatch.h>

#include "base/suggest.h"
#include "ir/query.h"
#include "passes/cut/cut.h"
#include "passes/preconditions.h"
#include "passes/repair/repairs.h"

typedef enum { END_FROM, END_TO } End;

static Status refuse_name(const Model *model, const char *name, Error *error)
{
    Suggestions suggestions = {.typed = name};
    for (size_t i = 0; i < model->graph->inputs.count; i++)
        suggestions_offer(&suggestions, model->graph->inputs.items[i].value->name);
    FOR_EACH_NODE(node, model->graph) {
        suggestions_offer(&suggestions, node->name);
        for (size_t i = 0; i < node->output_count; i++)
            if (node->outputs[i])
                suggestions_offer(&suggestions, node->outputs[i]->name);
    }
    error_set(error, STATUS_INVALID, "there is no tensor or node named '%s'", name);
    return suggestions_hint(&suggestions, error);
}

static void list_ends(ValueList *values, Arena *arena, const Node *node, End end)
{
    size_t count = end == END_TO ? node->output_count : node->input_count;
    for (size_t i = 0; i < count; i++) {
        Value *value = end == END_TO ? node->outputs[i] : node->inputs[i];
        bool is_stored = value && (value->initializer || node_is(value->producer, "Constant"));
        if (value && (end == END_TO || !is_stored))
            VECTOR_PUSH(arena, values, value);
    }
}

/* Nodes first, since an exporter names a tensor after its node and a pattern would match both. */
static void list_matches(ValueList *values, Arena *arena, const Graph *graph, const char *pattern,
                         End end)
{
    size_t earlier = values->count;
    FOR_EACH_NODE(node, graph)
        if (!node_is(node, "Constant") && (same_string(node->op_type, pattern) ||
                                           (node->name[0] && fnmatch(pattern, node->name, 0) == 0)))
            list_ends(values, arena, node, end);
    if (values->count > earlier)
        return;
    FOR_EACH_NODE(node, graph)
        for (size_t i = 0; i < node->output_count && !node_is(node, "Constant"); i++)
            if (node->outputs[i] && fnmatch(pattern, node->outputs[i]->name, 0) == 0)
                VECTOR_PUSH(arena, values, node->outputs[i]);
}

static Status resolve_name(ValueList *values, PassContext *context, const char *name, End end,
                           Error *error)
{
    const Graph *graph = context->model->graph;
    Value *value = graph_find_value(graph, name);
    const Node *node = value ? NULL : graph_find_node(graph, name);
    if (!value && !node) {
        size_t earlier = values->count;
        list_matches(values, &context->scratch, graph, name, end);
        TRY(pass_status(context, error));
        return values->count > earlier ? STATUS_OK : refuse_name(context->model, name, error);
    }
    if ((value ? value->graph : node->graph) != graph)
        return fail(error, STATUS_UNSUPPORTED, "cannot cut at '%s', inside a subgraph", name);
    if (value)
        VECTOR_PUSH(&context->scratch, values, value);
    else
        list_ends(values, &context->scratch, node, end);
    return STATUS_OK;
}

/* A name may hold commas itself. */
static Status resolve_list(ValueList *values, PassContext *context, const char *list, End end,
                           Error *error)
{
    const Graph *graph = context->model->graph;
    if (graph_find_value(graph, list) || graph_find_node(graph, list))
        return resolve_name(values, context, list, end, error);
    do {
        size_t length = strcspn(list, ",");
        const char *name = arena_strndup(&context->scratch, list, length);
        TRY(pass_status(context, error));
        TRY(resolve_name(values, context, name, end, error));
        list += length + (list[length] == ',');
    } while (*list);
    return STATUS_OK;
}

static Status resolve(ValueList *values, PassContext *context, const StringList *names, End end,
                      Error *error)
{
    for (size_t i = 0; i < names->count; i++)
        TRY(resolve_list(values, context, names->items[i], end, error));
    return pass_status(context, error);
}

static Status cut(PassContext *context, const StringList *from, const StringList *to, Error *error)
{
    TRY(model_require_rewritable(context->model, error));
    TRY(pass_run(context, &sort_nodes_pass, error));
    TRY(pass_run(context, &unique_names_pass, error));
    ValueList inputs = {0}, outputs = {0};
    TRY(resolve(&inputs, context, from, END_FROM, error));
    TRY(resolve(&outputs, context, to, END_TO, error));
    return model_cut(context->model, &inputs, &outputs, context->log, error);
}

Status model_cut_by_names(Model *model, const StringList *from, const StringList *to,
                          ChangeLog *log, Error *error)
{
    if (from->count == 0 && to->count == 0)
        return STATUS_OK;
    PassContext context = {.model = model, .log = log};
    Status status = cut(&context, from, to, error);
    pass_context_close(&context);
    return status;
}

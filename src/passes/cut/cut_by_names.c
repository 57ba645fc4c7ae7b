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

static Status resolve(ValueList *values, PassContext *context, const StringList *names, End end,
                      Error *error)
{
    const Graph *graph = context->model->graph;
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        Value *value = graph_find_value(graph, name);
        const Node *node = value ? NULL : graph_find_node(graph, name);
        if (!value && !node)
            return refuse_name(context->model, name, error);
        if ((value ? value->graph : node->graph) != graph)
            return fail(error, STATUS_UNSUPPORTED, "cannot cut at '%s', inside a subgraph", name);
        if (value)
            VECTOR_PUSH(&context->scratch, values, value);
        else
            list_ends(values, &context->scratch, node, end);
    }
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
